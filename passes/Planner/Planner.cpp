#include "weft/Planner/Planner.h"
#include "Search.h"
#include "Thresholds.h"

using namespace llvm;

namespace weft {

static double gainOf(const StepContext &Context, const Plan &Original, const Plan &Chosen) {
  return gainAt(Context, Original, Chosen, typicalSizes(Context.N));
}

Decision weighPlan(const StepContext &Context, Plan Forced) {
  Plan Original = Plan::original(Context.N);
  double Gain = gainOf(Context, Original, Forced);
  Threshold Worthwhile = Gain > LeastGain && !Context.Opts.Eager
                             ? findThreshold(Context, Original, Forced)
                             : Threshold();
  return {{std::move(Forced), Worthwhile}, Gain};
}

OrRefusal<Decision> choosePlan(const StepContext &Context, bool MustFuse) {
  Plan Original = Plan::original(Context.N);
  Refusal NoGain{"NoGain", "no plan is expected to be faster than the loops as they are"};
  if (Original.Text.empty())
    return NoGain;
  unsigned Depth = deepestOf(Original.Text).depth();
  for (const Statement &S : Context.N.Statements)
    if (S.depth() == Depth && S.mayBeSkipped() && !Context.Opts.Eager)
      return Refusal{"Skip",
                     "a test on data skips a whole inner loop, and new loops would test at every "
                     "point; remove the test if it only saves time",
                     S.Where};
  Search Planner(Context, typicalSizes(Context.N));
  Plan Chosen =
      (MustFuse ? Planner.tryFusing(Original, 0) : Planner.improveSequence(Original, 0)).Candidate;
  if (Context.N.Isl.hasFailed())
    return quotaRefusal();
  if (Chosen.Steps.empty())
    return NoGain;
  Decision Result{{Chosen}, gainOf(Context, Original, Chosen)};
  double Apart =
      MustFuse ? gainOf(Context, Original, Planner.improveChildren(Original, 0).Candidate) : 0;
  bool Pays = isWorthwhile(Context, Original, Chosen, Result.Gain);
  if (!Context.Opts.Eager && (!Pays || Result.Gain < 1.1 * Apart))
    return NoGain;

  // Whatever the search believed, only this check lets a plan through.
  Context.N.Isl.renewQuota();
  if (MaybeRefusal Reason = checkPlan(Result.Chosen.Text, 0, Context))
    return *Reason;
  if (!Context.Opts.Eager) {
    Result.Worthwhile = findThreshold(Context, Original, Result.Chosen);
    if (Context.Opts.SmallVersions)
      addSmallVersion(Result, Context, Original);
  }
  return Result;
}

} // namespace weft
