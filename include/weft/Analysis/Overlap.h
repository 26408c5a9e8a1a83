// Which arrays of a nest the guard must keep apart.
#ifndef WEFT_ANALYSIS_OVERLAP_H
#define WEFT_ANALYSIS_OVERLAP_H

#include "weft/Model/Nest.h"
#include "weft/Support/Refusal.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace weft {

/// Whether two arrays may share a byte.
bool mayAlias(const Nest &N, const Array &A, const Array &B, llvm::AAResults &Aliases);

/// Refuses if two arrays may overlap and the guard cannot tell, because the extent of one is not
/// known before the nest runs.
MaybeRefusal checkOverlapsAreGuardable(const Nest &N, llvm::AAResults &Aliases);

} // namespace weft

#endif
