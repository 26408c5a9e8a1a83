#include "Search.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace weft {

constexpr int64_t CandidateBudget = 4000;
/// What variables may take where there is no malloc.
constexpr unsigned StackBufferBytes = 2048;
/// Any loop, however cheap, costs compile time and code size to transform.
constexpr double NegligibleShare = 0.001, LeastLocalGain = 0.02;

static cl::opt<bool>
    TraceOption("weft-trace-search", cl::Hidden,
                cl::desc("Print each candidate that the planner prices or rejects"));

Search::Search(const StepContext &Context, Sizes Assumed)
    : Context(Context),
      Costs(Context.N, Context.Deps, Context.Core, Context.Opts, std::move(Assumed)),
      Budget(CandidateBudget) {
  Negligible = Context.Opts.Eager
                   ? 0
                   : NegligibleShare * Costs.cycles(Plan::original(Context.N).Text, 0) / 4;
}

bool Search::attempt(Plan &P, Step S) const {
  const Options &Opts = Context.Opts;
  if (S.At.empty())
    S.At = deepestOf(P.Text).Name;
  if (S.Kind == StepKind::Tile)
    for (auto [Size, Wanted] : zip(S.Numbers, Opts.TileSizes))
      Size = Wanted;
  // Steps that would change nothing stay out of the plan's text.
  if (S.Kind == StepKind::Tile && all_of(S.Numbers, [](int64_t Size) { return Size == 1; }))
    return true;
  if (S.Kind == StepKind::Interchange) {
    const Piece &Through = *find_if(P.Text, [&](const Piece &X) { return X.Name == S.At; });
    auto Depths = map_to_vector(S.Loops, [&](const std::string &Name) {
      return find_if(Through.Levels, [&](const Level &L) { return L.name() == Name; });
    });
    if (is_contained(Depths, Through.Levels.end()))
      return false;
    if (is_sorted(Depths))
      return true;
  }
  if (!Opts.allowsStep(stepName(S.Kind).str()))
    return false;
  MaybeRefusal Reason = applyStep(P, S, Context);
  if (Reason && TraceOption)
    errs() << "refused " << toText(S) << ": " << Reason->Message << "\n";
  return !Reason && !Context.N.Isl.hasFailed();
}

bool Search::isLegal(Plan &P, unsigned Depth) {
  Budget -= 10;
  MaybeRefusal Reason = checkPlan(P.Text, Depth, Context);
  if (Reason && TraceOption)
    errs() << "illegal " << toText(P.Steps) << ": " << Reason->Message << "\n";
  return !Reason;
}

Choice Search::priced(Plan P, unsigned Depth) const {
  --Budget;
  Choice Result{std::move(P), 0};
  Pieces Text = Result.Candidate.Text;
  for (Price Loop : Costs.priceLoops(Text, Depth)) {
    Result.Cycles += Loop.total();
    Result.Parts = {Result.Parts.Core + Loop.Core, Result.Parts.Memory + Loop.Memory};
  }
  if (TraceOption)
    errs() << format("%.3e (memory %.2e)", Result.Cycles, Result.Parts.Memory) << " depth " << Depth
           << " " << Text.front().Name << "+" << Text.size() - 1 << " "
           << toText(Result.Candidate.Steps) << "\n";
  return Result;
}

bool Search::isMemoryBound(const Plan &P, unsigned Depth) const {
  Price Sum;
  for (Pieces Loop : childrenAt(P.Text, Depth)) {
    Price Part = Costs.priceLoop(Loop);
    Sum = {Sum.Core + Part.Core, Sum.Memory + Part.Memory};
  }
  return Sum.Memory > 0.8 * Sum.Core;
}

/// Whether the loops beside the deepest, such as those that clear and finish its sums, cost so
/// much that they should find their data in the cache.
bool Search::hasCostlyFringe(const Plan &P, unsigned Depth) const {
  double All = 0, Fringe = 0;
  for (Pieces Loop : childrenAt(P.Text, Depth)) {
    Price Part = Costs.priceLoop(Loop);
    All += Part.total();
    Fringe += deepestOf(Loop).Source->depth() < deepestOf(P.Text).Source->depth() ? Part.Memory : 0;
  }
  return Fringe > 0.12 * All;
}

Choice Search::improveChildren(const Plan &P, unsigned Depth) {
  Plan Result{{}, P.Steps};
  for (Pieces Child : childrenAt(P.Text, Depth)) {
    Plan Part{{Child.begin(), Child.end()}, {}};
    if (Child.front().depth() > Depth)
      Part = improveLoop(Part, Depth).Candidate;
    Part.Text.front().Shared = Child.front().Shared;
    append_range(Result.Text, Part.Text);
    append_range(Result.Steps, Part.Steps);
  }
  return priced(std::move(Result), Depth);
}

Choice Search::improveSequence(const Plan &P, unsigned Depth) {
  Choice Best = improveChildren(P, Depth);
  if (childrenAt(P.Text, Depth).size() > 1 && isMemoryBound(Best.Candidate, Depth))
    Best.keepBetter(tryFusing(P, Depth));
  return Best;
}

/// The strips, along the outermost shared loops, in which to distribute a loop.
static std::vector<int64_t> stripSizes(const StepContext &Context, Pieces Text, unsigned Depth,
                                       bool NeedsBuffers) {
  const Piece &Deepest = deepestOf(Text);
  if (NeedsBuffers && !Context.Core.CanAllocate)
    return {64};
  // Products inside need strips long enough to pay for their copies.
  if (NeedsBuffers && Deepest.depth() > Depth + 2)
    return sharedDepth(Text) == Depth + 2 ? std::vector<int64_t>{384, 384}
                                          : std::vector<int64_t>{192};
  // A strip of columns must be some lines wide; a few whole rows already fill L2.
  bool HoldsRows = NeedsBuffers && any_of(Text, [&](const Piece &P) {
                     return movementAlong(Context.N, Pieces(P), Depth).SomeIsStrided;
                   });
  if (movementAlong(Context.N, Pieces(Deepest), Depth).SomeIsUnit && !HoldsRows)
    return {NeedsBuffers ? 4096 : 64};
  return {16};
}

/// Distributes the loop at once, or strip by strip, which keeps shared rows in the cache and the
/// buffers of variables small.
Choice Search::tryDistributing(const Plan &P, unsigned Depth) {
  const Piece &Deepest = deepestOf(P.Text);
  Step Distribute{StepKind::Distribute, namesOf(Deepest, Depth), {!isPerfect(P.Text)}};
  Plan Whole = P;
  if (!attempt(Whole, Distribute))
    return {};
  Choice Best;
  bool NeedsBuffers = Costs.variableBytes(Whole.Text) >
                      (Context.Core.CanAllocate ? Context.Opts.CopyMaxBytes : StackBufferBytes);
  if (!NeedsBuffers)
    Best = improveChildren(Whole, Depth);
  bool IsTiled = any_of(Deepest.Levels, [&](const Level &L) {
    return L.isTile() && L.Loop == Deepest.Levels[Depth].Loop;
  });
  size_t DeepLoops = count_if(childrenAt(Whole.Text, Depth),
                              [&](Pieces Loop) { return deepestOf(Loop).depth() > Depth + 1; });
  if (IsTiled || (!NeedsBuffers && (DeepLoops < 2 || !(isMemoryBound(Best.Candidate, Depth) ||
                                                       hasCostlyFringe(Best.Candidate, Depth)))))
    return Best;

  std::vector<int64_t> Sizes = stripSizes(Context, P.Text, Depth, NeedsBuffers);
  unsigned Inside = Depth + Sizes.size();
  Plan Strips = P;
  if (attempt(Strips, {StepKind::Tile, namesOf(Deepest, to_vector(seq(Depth, Inside))), Sizes}) &&
      attempt(Strips, Distribute) &&
      Costs.variableBytes(Strips.Text) <= Context.Opts.CopyMaxBytes && isLegal(Strips, Depth))
    Best.keepBetter(priced(improveChildren(Strips, Inside).Candidate, Depth));
  return Best;
}

/// Whether \p Text is what a split leaves of aligned loops: statements a few iterations apart.
static bool isAlignedInterior(const Nest &N, Pieces Text) {
  const Piece &First = Text.front();
  if (!isPerfect(Text) || !all_of(Text, [&](const Piece &P) {
        return !P.Cuts.empty() && P.Cuts.back().Side > 0 && P.Source->depth() == P.depth() - 1 &&
               all_of_zip(P.Levels, First.Levels, [](const Level &A, const Level &B) {
                 return A.Value.Row.Coef == B.Value.Row.Coef;
               });
      }))
    return false;
  // A tile runs whole only where all its statements do, which two triangles never do.
  auto PointsOf = [&](const Piece &P) {
    auto Rows = map_to_vector(P.Levels, [](const Level &L) { return L.Value.poly(); });
    return P.Domain.apply(toMap(N.isl(), P.Source->depth(), Rows));
  };
  isl::set Common = PointsOf(First);
  for (const Piece &P : drop_begin(Text))
    Common = Common.intersect(PointsOf(P));
  return !isEmpty(Common);
}

/// Tries the cheap kinds of candidate first, and stops once one has left little to gain.
Choice Search::improveLoop(const Plan &P, unsigned Depth) {
  Choice Best = priced(P, Depth);
  if (Best.Cycles < Negligible || Budget <= 0 || Context.N.Isl.hasFailed())
    return Best;
  Price AsItIs = Best.Parts;
  if (std::isfinite(Best.Cycles))
    Best.Cycles -= LeastLocalGain * AsItIs.Core;
  std::vector<Link> Links = linksWithin(P.Text, Depth, Context.Deps);
  bool IsOneCycle = findCycles(P.Text.size(), Links).size() == 1;

  if ((isOneBody(P.Text) || isAlignedInterior(Context.N, P.Text)) &&
      P.Text.front().depth() - Depth <= MaxDepth) {
    Best.keepBetter(tryRegisterTiles(P, Depth, findBandFacts(P.Text, Depth, Links)));
    Best.keepBetter(tryGathering(P, Depth));
    if (IsOneCycle && !isMemoryBound(Best.Candidate, Depth) && Best.Parts.Core * 3 < AsItIs.Core)
      return Best;
  }
  Choice Apart = IsOneCycle ? Choice() : tryDistributing(P, Depth);
  // Each part of a distributed loop has been blocked on its own; a time loop's parts share data.
  bool IsBlocked =
      Apart.Cycles < Best.Cycles * 0.7 && !movementAlong(Context.N, P.Text, Depth).AllStay;
  Best.keepBetter(std::move(Apart));

  // For a single statement, the register tiles have covered the orders that keep this loop.
  bool HasInnerLoops = any_of(P.Text, [&](const Piece &X) { return X.depth() > Depth + 1; });
  bool IsSettled = P.Text.size() == 1
                       ? Best.Candidate.Steps.size() > P.Steps.size()
                       : !IsOneCycle && !isPerfect(P.Text) && Best.Cycles * 4 < AsItIs.total() &&
                             !hasCostlyFringe(Best.Candidate, Depth);
  if (HasInnerLoops && !IsSettled)
    Best.keepBetter(priced(improveSequence(P, Depth + 1).Candidate, Depth));
  if (!IsBlocked && !Links.empty()) {
    Best.keepBetter(tryBlocking(P, Depth, Links));
    Best.keepBetter(tryRows(P, Depth));
    Best.keepBetter(tryCuttingAtPivot(P, Depth, Links.size()));
  }
  return Best;
}

} // namespace weft
