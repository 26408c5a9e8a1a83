#include "Thresholds.h"
#include "Search.h"
#include <cmath>

using namespace llvm;

namespace weft {

/// The call and the guard, and for a plan with copies or aligned loops, its allocation and bounds.
constexpr double EntryCycles = 30, CyclesPerArray = 15, CyclesPerRow = 40, SetUpCycles = 200;
constexpr double ShortRunCycles = 20000;
/// A second version doubles the compile time and the code, so it must promise much and be short.
constexpr double LeastSmallGain = 1.8;
constexpr size_t MaxSmallStatements = 8;
/// The small version is planned for the first size, and weighed at the others.
constexpr double SmallSize = 16, SmallSizes[] = {4, 5, 6, 8, 11, 16, 22, 32, 45, 64, 90, 128};

static double countRows(const Array &Table, const Plan &P, const Sizes &Assumed) {
  double Rows = 1;
  for (const Piece &X : P.Text)
    if (std::optional<Frame> F = Frame::of(X))
      for (const Access *A : X.Source->accesses())
        if (A->Target == &Table && A->isAffine()) {
          double Own = 1;
          for (const Subscript &S : ArrayRef(A->Subscripts).take_front(Table.Tables.size()))
            Own *= Window(X, *F, Assumed, 0).span(S.Row);
          Rows = std::max(Rows, Own);
        }
  return Rows;
}

/// The cycles of one call of the code for \p P, guard included. With no steps, it is the original.
static double cyclesAt(const StepContext &Context, const Plan &P, const Sizes &Assumed) {
  double Cycles =
      CostModel(Context.N, Context.Deps, Context.Core, Context.Opts, Assumed).cycles(P.Text, 0);
  if (P.Steps.empty())
    return Cycles;
  for (const Array &A : Context.N.Arrays)
    Cycles += A.hasTables()  ? CyclesPerRow * countRows(A, P, Assumed)
              : A.IsVariable ? 0
                             : CyclesPerArray;
  bool IsBlocked = any_of(P.Steps, [](const Step &S) {
    return S.Kind == StepKind::Align || S.Kind == StepKind::ArrayCopy;
  });
  return Cycles + EntryCycles + (IsBlocked ? SetUpCycles : 0);
}

double gainAt(const StepContext &Context, const Plan &Original, const Plan &Chosen,
              const Sizes &Assumed) {
  return cyclesAt(Context, Original, Assumed) / cyclesAt(Context, Chosen, Assumed);
}

/// The gain at typical sizes, if no access missed the cache.
static double coreGain(const StepContext &Context, const Plan &Original, const Plan &Chosen) {
  CostModel Costs(Context.N, Context.Deps, Context.Core, Context.Opts, typicalSizes(Context.N));
  auto CoreCycles = [&](const Plan &P) {
    double Sum = 0;
    for (Price Loop : Costs.priceLoops(P.Text, 0))
      Sum += Loop.Core;
    return Sum;
  };
  return CoreCycles(Original) / CoreCycles(Chosen);
}

static bool onlyVectorizes(const Plan &P) {
  return P.Steps.size() == 1 && P.Steps.front().Kind == StepKind::Vectorize;
}

/// Every plan costs compile time and code. The traffic that joining sweeps saves is easy to
/// foresee. Where data decides which cells are touched, or the plan does only what LLVM's
/// vectorizer might, a small estimated gain is seldom a real one.
static double neededGain(const Plan &P) {
  const Statement &Main = *deepestOf(P.Text).Source;
  std::vector<const Access *> Accesses = Main.accesses();
  if (!all_of(Accesses, std::mem_fn(&Access::isAffine)))
    return 3;
  bool IsFold = Main.Reduction &&
                subscriptStep(*Main.Write, Linear::counter(Main.depth() - 1).Coef) == Point{};
  if (IsFold || onlyVectorizes(P) || any_of(Accesses, std::mem_fn(&Access::IsConditional)))
    return 2;
  bool JoinsSweeps = any_of(
      P.Steps, [](const Step &S) { return S.Kind == StepKind::Fuse || S.Kind == StepKind::Align; });
  return JoinsSweeps ? LeastGain : 1.4;
}

bool isWorthwhile(const StepContext &Context, const Plan &Original, const Plan &Chosen,
                  double Gain) {
  double Needed = neededGain(Chosen);
  // Memory hides a gain in the core only at sizes that users may not reach.
  return Gain > Needed || (Gain > LeastGain && !onlyVectorizes(Chosen) &&
                           coreGain(Context, Original, Chosen) > 2 * Needed);
}

static double gainAtThreshold(const Plan &P) { return std::max(LeastGain, 0.85 * neededGain(P)); }

/// The gain less that which is needed. The shorter the run, the more the overheads that the model
/// leaves out count.
static double marginOf(const Plan &P, double Before, double After) {
  return Before / After - gainAtThreshold(P) - 1 / (1 + Before / ShortRunCycles);
}

/// A bound that problems of about the sizes \p Assumed pass.
static int64_t iterationsAt(const Threshold &T, const Sizes &Assumed) {
  const Statement &S = *T.Measured;
  double Iterations = 1;
  for (unsigned D = 0; D < S.depth(); ++D)
    Iterations *= T.IsTime[D] ? 1 : extentOf(S, D, Assumed);
  // The guard counts the box, and the rows of a triangle are shorter than its side.
  return int64_t(std::min(0.7 * Iterations / S.fillOfBox(), 1e15));
}

/// For each loop of a statement, its number and those of the other loops with the same bounds.
using Twins = std::vector<SmallVector<unsigned>>;

static Twins findTwins(const Nest &N, const Statement &S) {
  Twins Result;
  auto Ranges = map_to_vector(seq(S.depth()), [&](unsigned D) {
    Result.push_back({S.Loops[D]->Id});
    return valuesOf(S.Domain, Poly::symbol(D));
  });
  SmallPtrSet<const NestLoop *, 8> Seen(S.Loops.begin(), S.Loops.end());
  for (const Statement &Other : N.Statements)
    for (auto [E, Loop] : enumerate(Other.Loops))
      if (Other.IsRectangular[E] && Seen.insert(Loop).second) {
        isl::set Range = valuesOf(Other.Domain, Poly::symbol(E));
        for (auto [Own, Ids] : zip(Ranges, Result))
          if (isEqual(Own, Range))
            Ids.push_back(Loop->Id);
      }
  return Result;
}

/// Shrinks each size alone, from \p Usual, until the plan stops paying.
static void findLeastExtents(Threshold &T, const StepContext &Context, const Plan &Original,
                             const Plan &Chosen, const Sizes &Usual) {
  const Statement &S = *T.Measured;
  Twins Loops = findTwins(Context.N, S);
  for (unsigned D = 0; D < S.depth(); ++D)
    for (int64_t Extent = 1; Extent <= 32 && !S.Extents[D]; Extent *= 2) {
      Sizes Assumed = Usual;
      for (unsigned Id : Loops[D])
        Assumed[Id] = double(Extent);
      T.Extents[D] = Extent;
      if (gainAt(Context, Original, Chosen, Assumed) > gainAtThreshold(Chosen))
        break;
    }
}

/// Shrinks all sizes but one, as in a long run of 3 by 3 products, while the gain stays above
/// \p Least.
static void findLeastSections(Threshold &T, const StepContext &Context, const Plan &Original,
                              const Plan &Chosen, double Least) {
  const Statement &S = *T.Measured;
  if (S.depth() < 3)
    return;
  Twins Loops = findTwins(Context.N, S);
  Sizes Typical = typicalSizes(Context.N);
  for (unsigned Long = 0; Long < S.depth(); ++Long)
    for (double Size : {2, 3, 4, 6, 8, 11, 16}) {
      Sizes Assumed = Typical;
      double Section = 1;
      for (unsigned D = 0; D < S.depth(); ++D)
        if (D != Long) {
          for (unsigned Id : Loops[D])
            Assumed[Id] = std::min(Size, Typical[Id]);
          Section *= extentOf(S, D, Assumed);
        }
      T.Sections[Long] = Size > 2 ? int64_t(0.9 * Section) : 0;
      if (gainAt(Context, Original, Chosen, Assumed) > Least)
        break;
    }
}

Threshold findThreshold(const StepContext &Context, const Plan &Original, const Plan &Chosen) {
  const Piece &Main = deepestOf(Original.Text);
  Threshold Result{Main.Source};
  for (unsigned D = 0; D < Main.depth(); ++D)
    Result.IsTime[D] = all_of(Original.Text, [&](const Piece &P) {
      return P.Source->Loops != Main.Source->Loops || (&P != &Main && P.Source->Reduction) ||
             movementAlong(Context.N, P, D).AllStay;
    });
  // With constant sizes the plan has been priced as it will run.
  if (all_of(seq(Main.depth()), [&](unsigned D) { return Main.Source->Extents[D] != 0; }))
    return Result;
  Sizes Typical = typicalSizes(Context.N);
  double LastMargin = 0;
  for (int Permille = 1000; Permille > 100; Permille -= Permille > 550 ? 60 : 25) {
    Sizes Assumed = Typical;
    for (double &Size : Assumed)
      Size = std::round(std::pow(Size, Permille / 1000.0));
    double Before = cyclesAt(Context, Original, Assumed),
           After = cyclesAt(Context, Chosen, Assumed);
    double Margin = marginOf(Chosen, Before, After);
    int64_t Iterations = iterationsAt(Result, Assumed);
    // One size has up to twice the iterations of the next, so the bound is interpolated.
    if (Margin >= 0 || Permille == 1000)
      Result.Iterations = Iterations;
    else if (LastMargin > 0)
      Result.Iterations = int64_t(std::lerp(double(Result.Iterations), double(Iterations),
                                            LastMargin / (LastMargin - Margin)));
    // The gain dips where the original's data first fits a cache, and may return further down.
    if (Margin < 0 && Permille < 1000 && (Before < After || Before < ShortRunCycles))
      break;
    LastMargin = Margin;
  }
  // A grid that fits L1 many times over has nothing to gain from tiles in time.
  if (any_of(Chosen.Steps, [](const Step &X) { return X.Kind == StepKind::Align; }) &&
      is_contained(Result.IsTime, true))
    Result.Iterations = std::max(Result.Iterations, Context.Core.L1Bytes / 16);
  findLeastExtents(Result, Context, Original, Chosen, Typical);
  // A plan for long loops is the one whose cost in short ones the model knows least well.
  findLeastSections(Result, Context, Original, Chosen,
                    std::clamp(0.8 * gainAt(Context, Original, Chosen, Typical), 1.4, 2.0));
  return Result;
}

/// The best legal plan at \p Assumed that keeps to loop orders and register tiles.
static std::optional<Plan> findSmallPlan(const StepContext &Context, const Plan &Original,
                                         const Sizes &Assumed) {
  Machine Core = Context.Core;
  Core.CanAllocate = false;
  Options Opts = Context.Opts;
  Opts.Steps.clear();
  for (StepKind Kind : {StepKind::Distribute, StepKind::Interchange, StepKind::Skew,
                        StepKind::UnrollJam, StepKind::Vectorize})
    if (std::string Name = stepName(Kind).str(); Context.Opts.allowsStep(Name))
      Opts.Steps.push_back(Name);
  if (Opts.Steps.empty())
    return std::nullopt;
  StepContext Plain{Context.N, Context.Deps, Core, Opts};
  Context.N.Isl.renewQuota();
  Plan Best = Search(Plain, Assumed).improveSequence(Original, 0).Candidate;
  bool IsLegal =
      !Context.N.Isl.hasFailed() && !Best.Steps.empty() && !checkPlan(Best.Text, 0, Plain);
  Context.N.Isl.renewQuota();
  return IsLegal ? std::optional(std::move(Best)) : std::nullopt;
}

/// Copies do not pay where one loop is short, however long the others are. \p Small takes such
/// problems too, if it beats the original on all of them.
static void findFlatShapes(Decision &Result, const StepContext &Context, const Plan &Original,
                           const Plan &Small) {
  const Statement &S = *Result.Handover.Measured;
  for (unsigned D = 0; D < S.depth(); ++D) {
    Sizes Assumed = typicalSizes(Context.N);
    double Usual = Assumed[S.Loops[D]->Id];
    for (int64_t Extent = 4; Extent <= 32 && double(2 * Extent) < Usual && !S.Extents[D];
         Extent *= 2) {
      Assumed[S.Loops[D]->Id] = double(Extent);
      double Own = cyclesAt(Context, Small, Assumed);
      if (LeastGain * Own >
          std::min(cyclesAt(Context, Original, Assumed), cyclesAt(Context, Result.Chosen, Assumed)))
        break;
      Result.Handover.Extents[D] = Extent * 3 / 2 + 1;
    }
  }
}

void addSmallVersion(Decision &Result, const StepContext &Context, const Plan &Original) {
  const Nest &N = Context.N;
  const Threshold &Large = Result.Worthwhile;
  Sizes Typical = typicalSizes(N);
  auto All = [&](double Size) {
    Sizes Result = Typical;
    for (double &Each : Result)
      Each = std::min(Each, Size);
    return Result;
  };
  // Constant sizes have had their own plan, and a table of rows needs an allocation.
  if (iterationsAt(Large, All(SmallSize)) == iterationsAt(Large, All(2 * SmallSize)) ||
      any_of(N.Arrays, std::mem_fn(&Array::hasTables)))
    return;
  // Small data is in the cache already, so only a gain in the core carries over.
  if (Original.Text.size() > MaxSmallStatements ||
      coreGain(Context, Original, Result.Chosen) < LeastSmallGain)
    return;
  std::optional<Plan> Small = findSmallPlan(Context, Original, All(SmallSize));
  if (!Small)
    return;

  // It takes the first run of sizes at which it is the best of the three.
  std::optional<double> Least;
  double Most = 0, BestGain = 0;
  for (double Size : SmallSizes) {
    double Before = cyclesAt(Context, Original, All(Size)),
           Own = cyclesAt(Context, *Small, All(Size));
    bool IsCovered = iterationsAt(Large, All(Size)) >= Large.Iterations;
    double Rival = IsCovered ? cyclesAt(Context, Result.Chosen, All(Size)) : Before;
    bool IsBest = Before >= LeastSmallGain * Own && 1.1 * Own < Rival;
    if (Least && !IsBest)
      break;
    if (!IsBest)
      continue;
    Least = Least.value_or(Size);
    Most = Size;
    BestGain = std::max(BestGain, Rival / Own);
  }
  if (!Least || BestGain < LeastGain)
    return;
  Threshold Own = Large.withoutExtents();
  Own.Iterations = iterationsAt(Own, All(*Least));
  findLeastExtents(Own, Context, Original, *Small, All(std::max(*Least, SmallSize)));
  findLeastSections(Own, Context, Original, *Small, LeastGain);
  if (toText(Small->Steps) == toText(Result.Chosen.Steps)) {
    Result.Worthwhile = Own;
    return;
  }
  Result.Handover = Large.withoutExtents();
  Result.Handover.Sections = Large.Sections;
  Result.Handover.Iterations = std::max(Large.Iterations, iterationsAt(Large, All(1.4 * Most)));
  findFlatShapes(Result, Context, Original, *Small);
  Result.Small = {std::move(*Small), Own};
}

} // namespace weft
