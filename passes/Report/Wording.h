// Plans in the programmer's terms.
#ifndef WEFT_REPORT_WORDING_H
#define WEFT_REPORT_WORDING_H

#include "weft/Plan/Plan.h"
#include "llvm/Support/JSON.h"

namespace weft {

// Summary.cpp
/// "interchanged to (i, k, j), tiled (i, j) by 32x64"
std::string summarize(const Nest &N, const Plan &P);

// PseudoCode.cpp
/// The loops of \p Text as indented pseudo-C.
std::string pseudoCode(const Nest &N, Pieces Text);

// IterationSpace.cpp
/// The points and the loops of the deepest statement; docs/tools.md describes the fields.
llvm::json::Object iterationSpace(const Nest &N, Pieces Text);

} // namespace weft

#endif
