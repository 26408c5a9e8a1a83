// Sums whose rounding LLVM has yet to decide. Where its vectorizer adds floating-point terms in
// order, as on AArch64, it splits `s = fmuladd(x, y, s)` into a product and a sum in the vector
// loop, and leaves it fused in the remainder.
#ifndef WEFT_ANALYSIS_ROUNDING_H
#define WEFT_ANALYSIS_ROUNDING_H

#include "weft/Support/Machine.h"
#include "weft/Support/Refusal.h"
#include "llvm/Analysis/LoopInfo.h"

namespace weft {

/// Refuses if one of \p Loops holds such a sum, since no new loop can know its bits.
MaybeRefusal checkRoundingIsSettled(llvm::ArrayRef<llvm::Loop *> Loops, const Machine &Core);

/// Keeps the vectorizer from such sums in \p Generated, which were fused in the original.
void keepSumsFused(llvm::Function &Generated, const Machine &Core);

} // namespace weft

#endif
