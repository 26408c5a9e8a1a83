// The parts of forcePlan: what it does with a request that leaves something open.
#ifndef WEFT_PLANNER_FORCED_H
#define WEFT_PLANNER_FORCED_H

#include "Search.h"

namespace weft {

/// Steps that stand or fall together.
using Completion = std::vector<Step>;

// Forced.cpp
/// Applies \p Steps and checks the result. On a refusal the plan is unchanged.
MaybeRefusal applyChecked(Plan &P, llvm::ArrayRef<Step> Steps, const StepContext &Context);

// Completions.cpp
/// Whether \p S leaves nothing to choose.
bool isComplete(const Step &S);
/// The plausible ways to fill in \p Request for the loops around \p Through, likeliest first.
std::vector<Completion> findCompletions(const Plan &P, const Piece &Through, const Step &Request,
                                        const StepContext &Context);
/// \p Request for each pair of neighbouring loops.
std::vector<Step> findFusions(const Plan &P, const Step &Request);

// ForcedCopies.cpp
/// Copies the array that \p Request names, or else each that gains by it.
MaybeRefusal copyArrays(Plan &P, const Step &Request, const StepContext &Context,
                        const CostModel &Costs);

} // namespace weft

#endif
