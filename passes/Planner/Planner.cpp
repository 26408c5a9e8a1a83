#include "weft/Planner/Planner.h"
#include "Search.h"

using namespace llvm;

namespace weft {

/// The cost model is not exact, so a plan must promise this much before it is worth the risk.
constexpr double LeastGain = 1.2;
/// The guard, the call, and code that is cold.
constexpr double EntryCycles = 200, CyclesPerArray = 25, CyclesPerRow = 40;

constexpr double ShortRunCycles = 20000;

static double gainAt(const StepContext &Context, const Plan &Original, const Plan &Chosen,
                     Sizes Assumed) {
  double Entry = EntryCycles, Longest = *max_element(Assumed);
  for (const Array &A : Context.N.Arrays)
    Entry += A.Rows ? CyclesPerRow * Longest : A.IsVariable ? 0 : CyclesPerArray;
  CostModel Costs(Context.N, Context.Deps, Context.Core, Context.Opts, std::move(Assumed));
  return Costs.cycles(Original.Text, 0) / (Costs.cycles(Chosen.Text, 0) + Entry);
}

/// Shrinks the sizes, all together and then each alone, until the plan stops paying.
static Threshold findThreshold(const StepContext &Context, const Plan &Original, const Plan &Chosen,
                               const Sizes &Typical) {
  const Statement &S = *deepestOf(Original.Text).Source;
  Threshold Result{&S};
  for (unsigned D = 0; D < S.depth(); ++D)
    Result.IsTime[D] = movementAlong(Context.N, deepestOf(Original.Text), D).AllStay;
  for (int Permille = 1000; Permille > 100; Permille -= Permille > 550 ? 60 : 25) {
    Sizes Assumed = Typical;
    for (double &Size : Assumed)
      Size = std::round(std::pow(Size, Permille / 1000.0));
    // The shorter the run, the more the overheads that the model leaves out count.
    double Cycles = CostModel(Context.N, Context.Deps, Context.Core, Context.Opts, Assumed)
                        .cycles(Original.Text, 0);
    if (gainAt(Context, Original, Chosen, Assumed) < LeastGain + 1 / (1 + Cycles / ShortRunCycles))
      break;
    double Iterations = 1;
    for (unsigned D = 0; D < S.depth(); ++D)
      Iterations *= Result.IsTime[D] ? 1
                    : S.Extents[D]   ? double(S.Extents[D])
                                     : Assumed[S.Loops[D]->Id];
    Result.Iterations = int64_t(std::min(0.7 * Iterations, 1e15));
  }
  // A grid that fits L1 many times over has nothing to gain from tiles in time.
  if (any_of(Chosen.Steps, [](const Step &X) { return X.Kind == StepKind::Align; }) &&
      is_contained(Result.IsTime, true))
    Result.Iterations = std::max(Result.Iterations, Context.Core.L1Bytes / 16);
  for (unsigned D = 0; D < S.depth(); ++D)
    for (int64_t Extent = 1; Extent <= 32 && !S.Extents[D]; Extent *= 2) {
      Sizes Assumed = Typical;
      Assumed[S.Loops[D]->Id] = double(Extent);
      Result.Extents[D] = Extent;
      if (gainAt(Context, Original, Chosen, Assumed) > 1)
        break;
    }
  return Result;
}

Decision weighPlan(const StepContext &Context, Plan Forced) {
  Plan Original = Plan::original(Context.N);
  Sizes Typical = typicalSizes(Context.N);
  double Gain = gainAt(Context, Original, Forced, Typical);
  Threshold Worthwhile = Gain > LeastGain && !Context.Opts.Eager
                             ? findThreshold(Context, Original, Forced, Typical)
                             : Threshold();
  return {std::move(Forced), Worthwhile, Gain};
}

OrRefusal<Decision> choosePlan(const StepContext &Context, bool MustFuse) {
  Plan Original = Plan::original(Context.N);
  Refusal NoGain{"NoGain", "no plan is expected to be faster than the loops as they are"};
  if (Original.Text.empty())
    return NoGain;
  Search Planner(Context);
  Plan Chosen =
      (MustFuse ? Planner.tryFusing(Original, 0) : Planner.improveSequence(Original, 0)).Candidate;
  if (Context.N.Isl.hasFailed())
    return quotaRefusal();
  if (Chosen.Steps.empty())
    return NoGain;

  const Sizes &Typical = Planner.costs().sizes();
  Decision Result{Chosen, {}, gainAt(Context, Original, Chosen, Typical)};
  double Apart =
      MustFuse ? gainAt(Context, Original, Planner.improveChildren(Original, 0).Candidate, Typical)
               : 0;
  if (!Context.Opts.Eager && (Result.Gain <= LeastGain || Result.Gain < 1.1 * Apart))
    return NoGain;
  // Whatever the search believed, only this check lets a plan through.
  Context.N.Isl.renewQuota();
  if (MaybeRefusal Reason = checkPlan(Result.Chosen.Text, 0, Context))
    return *Reason;
  if (!Context.Opts.Eager)
    Result.Worthwhile = findThreshold(Context, Original, Result.Chosen, Typical);
  return Result;
}

} // namespace weft
