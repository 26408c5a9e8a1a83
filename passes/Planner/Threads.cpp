// Chooses the loops that threads share, once the plan for one thread is settled.
//
// For each loop, from the outside in, it compares four times: the loop's own iterations shared, a
// loop inside it shared across all of them, a wavefront, and the best for each loop inside it.
#include "weft/Plan/Threads.h"
#include "Search.h"
#include "weft/Planner/Planner.h"

using namespace llvm;

namespace weft {
namespace {

/// Plans are compared on a machine of this size; the real one is known only at run time.
constexpr double TypicalThreads = 8;
/// One step of a wavefront reads a line that another core has written, and its rows move too.
constexpr double HandoverCycles = 300, WavefrontEfficiency = 0.85;
/// One run of a shared loop must pay two threads for the barriers before and after it.
constexpr double LeastSharedCycles = 2 * WorkPerOverhead * 2 * BarrierCycles;
/// Cutting an inner loop shortens the runs of memory that each thread reads.
constexpr double AroundEfficiency = 0.9;
/// Iterations of a plain loop in one step of a wavefront, at least and at most.
constexpr int64_t ShortestBlock = 8, LongestBlock = 256;

class ThreadSearch {
public:
  explicit ThreadSearch(const StepContext &Context)
      : Context(Context),
        Costs(Context.N, Context.Deps, Context.Core, Context.Opts, typicalSizes(Context.N)) {}

  /// The loops at \p Depth, which take \p Cycles on one thread.
  Choice shareChildren(const Plan &P, unsigned Depth, double Cycles);
  const CostModel &costs() const { return Costs; }
  /// Why the outermost loop that was tried cannot be shared.
  MaybeRefusal Obstacle;

private:
  Choice shareLoop(const Plan &P, unsigned Depth, double Cycles);
  Choice tryIndependent(const Plan &P, unsigned Depth, double Cycles);
  Choice tryAround(const Plan &P, unsigned Depth, double Cycles);
  Choice tryWavefront(const Plan &P, unsigned Depth, double Cycles);
  /// Applies \p S to the loops at \p Depths, if the threads then start at the first of them.
  bool attempt(Plan &P, ArrayRef<unsigned> Depths, Step S = {StepKind::Parallelize});
  /// How often the loop at \p Depth starts, and the values that the one at \p Of has each time.
  double runs(Pieces Text, unsigned Depth) const;
  double span(Pieces Text, unsigned Depth, unsigned Of) const;
  double overhead(double Cycles) const { return Context.Opts.Eager ? Cycles * 1e-9 : Cycles; }

  const StepContext &Context;
  CostModel Costs;
};

} // namespace

double ThreadSearch::runs(Pieces Text, unsigned Depth) const {
  const Piece &P = deepestOf(Text);
  std::optional<Frame> F = Frame::of(P);
  return F ? Window(P, *F, Costs.sizes(), Depth).repeats() : INFINITY;
}

double ThreadSearch::span(Pieces Text, unsigned Depth, unsigned Of) const {
  const Piece &P = deepestOf(Text);
  std::optional<Frame> F = Frame::of(P);
  return F ? Window(P, *F, Costs.sizes(), Depth).span(P.Levels[Of].Value.Row) : 1;
}

bool ThreadSearch::attempt(Plan &P, ArrayRef<unsigned> Depths, Step S) {
  const Piece &Main = deepestOf(P.Text);
  S.Loops = namesOf(Main, Depths.drop_front(!S.Other.empty()));
  S.At = Main.Name;
  Plan Trial = P;
  MaybeRefusal Reason = applyStep(Trial, S, Context);
  if (!Reason && !all_of(Trial.Text, [&](const Piece &X) { return X.threadDepth() == Depths[0]; }))
    return false;
  Reason = Reason ? Reason : checkThreads(Trial.Text, Context);
  Obstacle = Obstacle ? Obstacle : Reason;
  if (!Reason)
    P = std::move(Trial);
  return !Reason;
}

/// Whether each thread would make the same copy, if the tiles at \p Depth were cut among them.
static bool repeatsCopy(Pieces Text, unsigned Depth) {
  const Piece &P = deepestOf(Text);
  const Level &Shared = P.Levels[Depth];
  return Shared.isTile() && any_of(P.Source->accesses(), [&](const Access *A) {
           const Copy *C = P.copyOf(*A);
           return C && C->Depth > Depth && subscriptStep(*A, Shared.Value.Row.Coef) == Point{} &&
                  none_of(ArrayRef(P.Levels).slice(Depth + 1, C->Depth - Depth - 1),
                          [&](const Level &L) { return L.Value == Shared.Value; });
         });
}

Choice ThreadSearch::tryIndependent(const Plan &P, unsigned Depth, double Cycles) {
  Plan Shared = P;
  if (!attempt(Shared, Depth))
    return {};
  const Piece &Main = deepestOf(P.Text);
  double Width = span(P.Text, Depth, Depth) / double(axisAt(P.Text, Depth).Grain);
  // An outer loop may turn out to be short, such as one over a batch; a second loop then helps.
  SmallVector<Affine> Tried{Main.Levels[Depth].Value};
  for (unsigned Inner = Depth + 1; Inner < std::min(Main.streamDepth(), Main.depth() - 1);
       ++Inner) {
    if (is_contained(Tried, Main.Levels[Inner].Value))
      continue;
    Tried.push_back(Main.Levels[Inner].Value);
    if (Plan Both = P; attempt(Both, {Depth, Inner})) {
      Shared = std::move(Both);
      Width *= span(P.Text, Depth, Inner) / double(axesOf(Shared.Text).back().Grain);
      break;
    }
  }
  double Threads = std::clamp(Width, 1.0, TypicalThreads);
  return {std::move(Shared), Cycles / Threads * (repeatsCopy(P.Text, Depth) ? 1.3 : 1) +
                                 overhead(runs(P.Text, Depth) * BarrierCycles)};
}

Choice ThreadSearch::tryAround(const Plan &P, unsigned Depth, double Cycles) {
  const Piece &Main = deepestOf(P.Text);
  // Threads do better to fill a common buffer together.
  if (any_of(P.Text, [&](const Piece &X) {
        return any_of(X.Copies, [&](const auto &C) { return C->Depth > Depth; });
      }))
    return {};
  SmallVector<Affine> Tried{Main.Levels[Depth].Value};
  for (unsigned Inner = Depth + 1; Inner < Main.depth() && Inner <= Main.streamDepth(); ++Inner) {
    if (is_contained(Tried, Main.Levels[Inner].Value))
      continue;
    Tried.push_back(Main.Levels[Inner].Value);
    Plan Shared = P;
    if (!attempt(Shared, {Depth, Inner},
                 {.Kind = StepKind::Parallelize, .Other = Main.Levels[Depth].name()}))
      continue;
    double Width = span(P.Text, Depth, Inner) / double(axesOf(Shared.Text).front().Grain);
    return {std::move(Shared),
            Cycles / (std::clamp(Width, 1.0, TypicalThreads) * AroundEfficiency) +
                overhead(runs(P.Text, Depth) * BarrierCycles)};
  }
  return {};
}

Choice ThreadSearch::tryWavefront(const Plan &P, unsigned Depth, double Cycles) {
  const Piece &Main = deepestOf(P.Text);
  if (sharedDepth(P.Text) < Depth + 2 || !Context.Core.CanAllocate)
    return {};
  const Level &Across = Main.Levels[Depth + 1];
  double Runs = runs(P.Text, Depth);
  double Rows = span(P.Text, Depth, Depth) / double(leastRowHeight(P.Text, Depth));
  double Columns = span(P.Text, Depth + 1, Depth + 1) / double(Across.Size);
  // A step should outweigh its handover many times.
  int64_t Block = 1;
  if (!Across.isTile()) {
    double Wanted = 16 * HandoverCycles / (Cycles / (Runs * Rows * Columns));
    Block = int64_t(PowerOf2Ceil(uint64_t(std::min<double>(Wanted, LongestBlock))));
    // Single steps of a time loop will do if a tile is so tall that few rows change threads.
    bool IsTall = Across.Kind == Role::Sequential && double(Main.Levels[Depth].Size) >= 2 * Columns;
    Block = Context.Opts.Eager ? ShortestBlock : std::max(Block, IsTall ? 1 : ShortestBlock);
  }
  double Blocks = Columns / double(Block);
  double Threads = std::min({TypicalThreads, Rows, Blocks / BlocksPerThread});
  Plan Shared = P;
  if (Threads < 1.5 || !attempt(Shared, Depth, {StepKind::Parallelize, {}, {Block}}))
    return {};
  return {std::move(Shared), (Cycles + overhead(Runs * Rows * Blocks * HandoverCycles)) /
                                     (Threads * WavefrontEfficiency) +
                                 overhead(Runs * 2 * BarrierCycles)};
}

Choice ThreadSearch::shareLoop(const Plan &P, unsigned Depth, double Cycles) {
  Choice Best{P, Cycles};
  if (Depth >= P.Text.front().depth() || Depth > P.Text.front().streamDepth() ||
      Cycles < overhead(runs(P.Text, Depth) * LeastSharedCycles) || Context.N.Isl.hasFailed())
    return Best;
  Best.keepBetter(tryIndependent(P, Depth, Cycles));
  auto IsSettled = [&] {
    return Best.Cycles < (Context.Opts.Eager ? Cycles : 1.05 * Cycles / TypicalThreads);
  };
  if (!IsSettled())
    Best.keepBetter(tryAround(P, Depth, Cycles));
  if (!IsSettled())
    Best.keepBetter(tryWavefront(P, Depth, Cycles));
  if (!IsSettled())
    Best.keepBetter(shareChildren(P, Depth + 1, Cycles));
  return Best;
}

Choice ThreadSearch::shareChildren(const Plan &P, unsigned Depth, double Cycles) {
  Choice Result{{{}, P.Steps}, 0};
  // The parts may be priced higher than the whole, which reuses data between them.
  double Scale = Cycles / Costs.cycles(P.Text, Depth);
  for (Pieces Child : childrenAt(P.Text, Depth)) {
    double Alone = Scale * Costs.cycles(Child, Depth);
    Choice Part = shareLoop({{Child.begin(), Child.end()}, {}}, Depth, Alone);
    append_range(Result.Candidate.Text, Part.Candidate.Text);
    append_range(Result.Candidate.Steps, Part.Candidate.Steps);
    Result.Cycles += Part.Cycles;
  }
  return Result;
}

/// The points of the box around the domain of \p S.
static double pointsOf(const Statement &S, const Sizes &Assumed) {
  double Points = 1;
  for (unsigned D = 0; D < S.depth(); ++D)
    Points *= extentOf(S, D, Assumed);
  return Points;
}

// Small problems run from the cache, so only the core's time counts.
void estimateWork(Plan &P, const StepContext &Context) {
  if (!hasThreads(P.Text))
    return;
  CostModel Costs = ThreadSearch(Context).costs();
  for (Pieces Loop : sharedLoops(P.Text)) {
    const Statement &S = *deepestOf(Loop).Source;
    double Cycles = Costs.priceLoop(Loop).Core * S.fillOfBox() / pointsOf(S, Costs.sizes());
    for (Piece &X : MutableArrayRef(P.Text).slice(Loop.data() - P.Text.data(), Loop.size()))
      X.PointCycles = std::isfinite(Cycles) ? std::min(Cycles, 1e6) : 1;
  }
}

OrRefusal<double> shareBestLoops(Plan &P, const StepContext &Context) {
  ThreadSearch Planner(Context);
  double Alone = Planner.costs().cycles(P.Text, 0);
  Context.N.Isl.renewQuota();
  Choice Best = Planner.shareChildren(P, 0, Alone);
  Best.Cycles += Context.Opts.Eager ? 0 : ForkCycles;
  if (Context.N.Isl.hasFailed())
    return quotaRefusal();
  if (Best.Candidate.Steps.size() == P.Steps.size() ||
      (!Context.Opts.Eager && Best.Cycles * 1.2 > Alone))
    return Planner.Obstacle.value_or(
        Refusal{"NoGain", "no loop has enough work to pay for threads"});
  Context.N.Isl.renewQuota();
  if (MaybeRefusal Reason = checkPlan(Best.Candidate.Text, 0, Context))
    return *Reason;
  P = std::move(Best.Candidate);
  return Alone / Best.Cycles;
}

/// The size below which \p P surely stays on one thread.
static Threshold leastWork(const Plan &P) {
  SmallVector<Pieces> Loops = sharedLoops(P.Text);
  const Piece *Main = &deepestOf(Loops.front());
  for (Pieces Loop : Loops)
    Main = deepestOf(Loop).Source->depth() > Main->Source->depth() ? &deepestOf(Loop) : Main;
  double Work = 2 * WorkPerOverhead * ForkCycles / double(Loops.size());
  return {Main->Source, int64_t(Work / std::max(Main->PointCycles, 1e-3))};
}

OrRefusal<Decision> addThreads(OrRefusal<Decision> Serial, const StepContext &Context) {
  if (!Serial && (Serial.refusal().Kind != StringRef("NoGain") || Context.N.Statements.empty()))
    return Serial;
  Decision Result = Serial ? *Serial : Decision{{Plan::original(Context.N)}, 1};
  OrRefusal<double> Gain =
      hasThreads(Result.Chosen.Text) ? 1 : shareBestLoops(Result.Chosen, Context);
  if (!Gain) {
    Context.N.Isl.renewQuota();
    return Serial;
  }
  Result.Gain *= *Gain;
  estimateWork(Result.Chosen, Context);
  if (Context.Opts.Eager)
    return Result;
  // Below the least work for two threads, code with no trace of them runs after a compare or two.
  if (!Serial) {
    Result.Worthwhile = leastWork(Result.Chosen);
  } else if (Result.Small) {
    // Dividing the work adds about as much to the entry as the buffers do, which counts only until
    // the threads pay.
    int64_t &Least = Result.Handover.Iterations;
    Least = std::clamp(leastWork(Result.Chosen).Iterations, Least, 2 * Least);
  } else if (Context.Opts.SmallVersions && !hasThreads(Serial->Chosen.Text)) {
    Result.Small = {Serial->Chosen, Serial->Worthwhile};
    Result.Handover = leastWork(Result.Chosen);
  }
  return Result;
}

} // namespace weft
