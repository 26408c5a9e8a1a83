// Whether a loop needs the values that an array held before it.
#ifndef WEFT_TRANSFORM_COVERAGE_H
#define WEFT_TRANSFORM_COVERAGE_H

#include "weft/Analysis/Legality.h"

namespace weft {

/// Whether \p A, in \p S, writes just the cells of its relation, whatever the data.
bool isCertainWrite(const Statement &S, const Access &A);

/// Whether, while the first \p Depth loops of \p Text stand still, each read that \p IsMember picks
/// follows a write to its cell that it also picks.
bool isWrittenFirst(Pieces Text, unsigned Depth, const Dependences &Deps,
                    llvm::function_ref<bool(const Access &)> IsMember);

} // namespace weft

#endif
