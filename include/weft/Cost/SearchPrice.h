// Whether advancing searches together pays: it does where one step is a long chain of few
// instructions, so that the core waits unless it has other searches to work on.
#ifndef WEFT_COST_SEARCHPRICE_H
#define WEFT_COST_SEARCHPRICE_H

#include "weft/Model/Search.h"
#include "weft/Support/Machine.h"

namespace weft {

/// With \p IsForced, any search is interleaved at any size.
OrRefusal<Interleaving> chooseInterleaving(const SearchLoop &S, const Machine &Core, bool IsForced);

} // namespace weft

#endif
