// Chooses a plan: builds candidates out of steps, prices them, and keeps the cheapest legal one.
#ifndef WEFT_PLANNER_PLANNER_H
#define WEFT_PLANNER_PLANNER_H

#include "weft/Transform/Steps.h"

namespace weft {

struct Decision {
  Plan Chosen;
  /// Below this the original runs.
  Threshold Worthwhile = {};
  /// The cost model's estimate at typical sizes; zero for a forced plan.
  double Gain = 0;
};

/// With \p MustFuse, only a plan that joins two of the nest's outermost loops will do.
OrRefusal<Decision> choosePlan(const StepContext &Context, bool MustFuse);

/// Applies a step that a user asked for, choosing whatever it leaves open, and checks the result.
MaybeRefusal forceStep(Plan &P, const Step &Request, const StepContext &Context);

} // namespace weft

#endif
