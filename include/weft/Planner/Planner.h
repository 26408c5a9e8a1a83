// Chooses a plan: builds candidates out of steps, prices them, and keeps the cheapest legal one.
#ifndef WEFT_PLANNER_PLANNER_H
#define WEFT_PLANNER_PLANNER_H

#include "weft/Plan/Version.h"
#include "weft/Transform/Steps.h"

namespace weft {

/// With \p MustFuse, only a plan that joins two of the nest's outermost loops will do.
OrRefusal<Decision> choosePlan(const StepContext &Context, bool MustFuse);

/// \p Forced with its estimated gain, and if it has one, the threshold that the planner would set.
Decision weighPlan(const StepContext &Context, Plan Forced);

struct ForcedPlan {
  /// Empty if no request could be met.
  std::optional<Plan> Result;
  /// The requests that were left out.
  std::vector<std::pair<Step, Refusal>> Refused;
};

/// Adds the steps that a user asked for to those of \p Earlier passes, choosing whatever the
/// requests leave open. The result is checked against the dependences.
ForcedPlan forcePlan(const StepContext &Context, llvm::ArrayRef<Step> Earlier,
                     llvm::ArrayRef<Step> Requests);

/// Adds threads to what choosePlan gave, or to the original loops if it saw no gain.
OrRefusal<Decision> addThreads(OrRefusal<Decision> Serial, const StepContext &Context);
/// Shares the best loops of \p P, which must be legal, and returns the expected gain.
OrRefusal<double> shareBestLoops(Plan &P, const StepContext &Context);
/// Gives each shared loop the cost from which the number of threads follows at run time.
void estimateWork(Plan &P, const StepContext &Context);

} // namespace weft

#endif
