// Candidates for a loop whose iterations depend on one another: stencils, solvers, relaxations.
#include "Search.h"
#include "weft/Transform/ArrayCopy.h"

using namespace llvm;

namespace weft {

/// Past these, isl's scheduler takes too long for what it is likely to find.
constexpr size_t MaxAlignedPieces = 16, MaxAlignedLinks = 220, MaxAlignedDepth = 5;
/// Cutting two loops at a pivot makes nine pieces of each, and so 81 links of each.
constexpr size_t MaxPivotLinks = 12;

/// Tiles a band whose outermost loop sweeps the same data again and again. The tiles of the
/// outermost space loop come last, so that each finds most of its rows in the cache.
Choice Search::tryTimeTiles(const Plan &Band, unsigned Depth, const BandFacts &Facts) {
  const Piece &Deepest = deepestOf(Band.Text);
  unsigned Count = sharedDepth(Band.Text) - Depth;
  std::vector<std::string> Names = namesOf(Deepest, to_vector(seq(Depth, Depth + Count)));
  bool HasRows = Depth + Count == Deepest.depth();

  Choice Best;
  unsigned BestInside = 0;
  for (int64_t Steps : {16, 8, 4})
    for (int64_t Height : {32, 16}) {
      // Rows stay whole, since prefetching needs long runs; a single row is cut to fit L1.
      std::vector<int64_t> Shape(Count, Height);
      Shape.front() = Steps;
      // A sweep in place needs enough rows to fill the lanes and hide its recurrence.
      bool IsInPlace = Facts.back().Recurs && Band.Text.size() == 1;
      Shape[1] = Count > 3 || !HasRows ? 2 : IsInPlace ? 32 : 4;
      if (HasRows)
        Shape.back() = Count > 2 ? 1
                                 : std::max<int64_t>(8, Context.Core.L1Bytes / 4 /
                                                            widestBytes(Context.N, Band.Text));
      Plan Tiled = Band;
      if ((Count < 3U + HasRows && Height != 32) || !attempt(Tiled, {StepKind::Tile, Names, Shape}))
        continue;
      unsigned Inside = Depth + deepestOf(Tiled.Text).depth() - Deepest.depth();
      if (Inside > Depth + 1 &&
          !attempt(Tiled,
                   {StepKind::Interchange,
                    namesOf(deepestOf(Tiled.Text), to_vector(reverse(seq(Depth + 1, Inside))))}))
        continue;
      // Priced with each statement in a loop of its own, as the search inside will have it.
      Plan Spread = Tiled;
      for (Piece &X : drop_begin(Spread.Text))
        X.Shared = Inside + 1;
      // Deep tiles that spill from L2 are still served well by L3.
      double Cycles = priced(std::move(Spread), Depth).Cycles;
      if (Cycles * 1.1 < Best.Cycles) {
        Best = {std::move(Tiled), Cycles};
        BestInside = Inside;
      }
    }
  if (!std::isfinite(Best.Cycles))
    return {};
  return priced(improveChildren(Best.Candidate, BestInside + 1).Candidate, Depth);
}

/// Splits \p Loop around \p Anchor in each of the loops at \p Depth.
bool Search::splitEach(Plan &P, unsigned Depth, const std::string &Loop,
                       const std::string &Anchor) const {
  std::vector<std::string> Parts;
  for (Pieces Part : childrenAt(P.Text, Depth))
    if (deepestOf(Part).depth() == deepestOf(P.Text).depth())
      Parts.push_back(deepestOf(Part).Name);
  return all_of(Parts, [&](const std::string &At) {
    return attempt(P, {StepKind::Split, {Loop}, {}, Anchor, At});
  });
}

bool Search::isUsefulSplit(const Plan &Whole, Plan &Parts, unsigned Depth) {
  return Parts.Text.size() > Whole.Text.size() &&
         Costs.variableBytes(Parts.Text) <= Context.Opts.CopyMaxBytes && isLegal(Parts, Depth);
}

/// Runs the loop \p Pivot outermost, in blocks of \p Size, and cuts the other loops at the block.
/// The part away from the block is then an update with no dependence but its own sums.
Choice Search::trySplitting(const Plan &Band, unsigned Depth, unsigned Pivot, int64_t Size,
                            const BandFacts &Facts) {
  const Piece &Deepest = deepestOf(Band.Text);
  SmallVector<unsigned> Order{Pivot};
  for (unsigned D = Depth; D < Facts.size(); ++D)
    if (D != Pivot)
      Order.push_back(D);
  Plan Cut = Band;
  if (!attempt(Cut, {StepKind::Interchange, namesOf(Deepest, Order)}) ||
      !attempt(Cut, {StepKind::Tile, namesOf(Deepest, Pivot), {Size}}))
    return {};
  std::string Anchor = deepestOf(Cut.Text).Levels[Depth].name();

  for (unsigned D : drop_begin(Order))
    if (Facts[D].Carries && !splitEach(Cut, Depth + 1, Deepest.Levels[D].name(), Anchor))
      return {};
  return isUsefulSplit(Band, Cut, Depth) ? priced(improveChildren(Cut, Depth + 1).Candidate, Depth)
                                         : Choice();
}

/// Picks the loop to block in a tileable band whose outputs feed later iterations.
Choice Search::trySolverBlocks(const Plan &Band, unsigned Depth, const BandFacts &Facts) {
  // With no third loop to reuse a block along, a strip of whole rows reads memory best.
  if (deepestOf(Band.Text).depth() == Depth + 2) {
    int64_t Rows = 4 * Context.Core.lanesOf(widestBytes(Context.N, Band.Text));
    return Facts[Depth].Carries && Facts.back().Carries
               ? trySplitting(Band, Depth, Depth, Rows, Facts)
               : Choice();
  }
  // A multiple of the usual register tiles, with a square block well within L2.
  int64_t Size = Context.Core.L2Bytes < (64 << 10) ? 12 : 96;
  for (unsigned D = Facts.size(); D-- > Depth && Facts.size() >= Depth + 3;)
    if (movementAlong(Context.N, Band.Text, D).WriteStays)
      return trySplitting(Band, Depth, D, Size, Facts);
  return {};
}

/// Moves a strip of a parallel loop inside the loops that carry the dependences, where each
/// statement can use it for lanes; through a transposed buffer if it runs across rows.
Choice Search::trySinking(const Plan &Band, unsigned Depth, const BandFacts &Facts) {
  const Piece &Deepest = deepestOf(Band.Text);
  auto Parallel =
      find_if(reverse(drop_begin(Facts, Depth)), [](const LoopFacts &F) { return !F.Carries; });
  unsigned Sunk = Facts.rend() - Parallel - 1;
  if (Parallel.base() == Facts.begin() + Depth || Facts.size() < Depth + 2)
    return {};
  SmallVector<unsigned> Others = to_vector(seq<unsigned>(Depth, Facts.size()));
  erase(Others, Sunk);
  // The loops that a cell is summed over go inside those that pick the cell.
  std::ranges::stable_partition(Others, [&](unsigned D) {
    return Facts[D].RunsBackward || !movementAlong(Context.N, Band.Text, D).WriteStays;
  });
  SmallVector<unsigned> First{Sunk}, Last = Others;
  append_range(First, Others);
  Last.push_back(Sunk);
  int64_t Size = 8 * Context.Core.lanesOf(widestBytes(Context.N, Band.Text));
  Plan Strips = Band;
  if (!attempt(Strips, {StepKind::Interchange, namesOf(Deepest, First)}) ||
      !attempt(Strips, {StepKind::Tile, namesOf(Deepest, Sunk), {Size}}) ||
      !attempt(Strips, {StepKind::Interchange, namesOf(Deepest, Last)}) || !isLegal(Strips, Depth))
    return {};

  const Array &Written = *Deepest.Source->Write->Target;
  std::optional<Frame> F = Frame::of(Deepest);
  if (F && !Location{&Written}.distance(Context.N,
                                        subscriptStep(*Deepest.Source->Write, F->Steps[Sunk]))) {
    Plan Copied = Strips;
    if (attempt(Copied, {StepKind::ArrayCopy,
                         namesOf(Deepest, Others.front()),
                         {},
                         "A" + std::to_string(Written.Id)}) &&
        isLegal(Copied, Depth))
      Strips = std::move(Copied);
  }
  return priced(improveChildren(Strips, Depth + 2).Candidate, Depth);
}

/// In `a[i][j] = f(a[i][k], a[k][j])`, one iteration of j writes the cell that all of them read,
/// and one of i the row. On either side of those they are independent.
Choice Search::tryCuttingAtPivot(const Plan &P, unsigned Depth, size_t Links) {
  const Piece &Deepest = deepestOf(P.Text);
  if (Depth == 0 || Deepest.depth() != Depth + 2 || !Deepest.Cuts.empty() ||
      Deepest.Levels[Depth - 1].isTile())
    return {};
  auto ReadsPivot = [&](const Piece &X, unsigned Loop) {
    const Access &Write = *X.Source->Write;
    auto Crosses = [&](const auto &Pair) {
      return std::get<0>(Pair).Row.Coef == Deepest.Levels[Loop].Value.Row.Coef &&
             std::get<1>(Pair).Row.Coef == Deepest.Levels[Depth - 1].Value.Row.Coef;
    };
    return Write.isAffine() && any_of(X.Source->Reads, [&](const Access *Read) {
             return Read->Target == Write.Target && Read->isAffine() &&
                    any_of(zip(Write.Subscripts, Read->Subscripts), Crosses);
           });
  };
  Plan Cut = P;
  for (unsigned Loop = Depth + (Links > MaxPivotLinks); Loop < Depth + 2; ++Loop)
    if (any_of(P.Text, [&](const Piece &X) { return ReadsPivot(X, Loop); }) &&
        !splitEach(Cut, Depth, Deepest.Levels[Loop].name(), Deepest.Levels[Depth - 1].name()))
      return {};
  return isUsefulSplit(P, Cut, Depth) ? improveChildren(Cut, Depth) : Choice();
}

/// Whether the loop fills a table of which only the last rows are kept, so that its border cannot
/// be filled ahead.
static bool keepsLastRows(const Nest &N, Pieces Text, unsigned Depth) {
  return Text.size() > 1 && any_of(Text, [&](const Piece &P) {
           return P.depth() == deepestOf(Text).depth() && !P.Source->Write->Target->IsVariable &&
                  !P.Source->Reduction && movementAlong(N, Pieces(P), Depth).WriteStays;
         });
}

Choice Search::tryBlocking(const Plan &P, unsigned Depth, ArrayRef<Link> Links) {
  const Piece &Deepest = deepestOf(P.Text);
  unsigned Height = Deepest.depth() - Depth;
  bool IsTimeLoop = movementAlong(Context.N, P.Text, Depth).AllStay;
  bool IsInsideTile = any_of(Deepest.Levels, std::mem_fn(&Level::isTile));
  bool IsSolve = P.Text.size() > 1 &&
                 movementAlong(Context.N, Pieces(Deepest), Deepest.depth() - 1).WriteStays;
  bool IsRolling = keepsLastRows(Context.N, P.Text, Depth);
  if (Height < (IsTimeLoop || ((IsSolve || IsRolling) && !IsInsideTile) ? 2 : 3) ||
      Deepest.Source->depth() > MaxAlignedDepth || P.Text.size() > MaxAlignedPieces ||
      Links.size() > MaxAlignedLinks || (IsInsideTile && (IsTimeLoop || P.Text.size() == 1)))
    return {};

  Plan Band = P;
  BandFacts Facts = findBandFacts(P.Text, Depth, Links);
  Choice Best;
  if (!isPerfect(P.Text) || any_of(Facts, std::mem_fn(&LoopFacts::RunsBackward))) {
    Budget -= 100;
    if (!Deepest.Cuts.empty() || !attempt(Band, {StepKind::Align, namesOf(Deepest, Depth)})) {
      if (P.Text.size() > 1 && !IsTimeLoop && Height > 2)
        Best.keepBetter(trySinking(P, Depth, Facts));
      return Best;
    }
    Facts = findBandFacts(Band.Text, Depth, linksWithin(Band.Text, Depth, Context.Deps));
  }
  if (IsTimeLoop)
    return tryTimeTiles(Band, Depth, Facts);

  if (!IsInsideTile)
    Best.keepBetter(trySolverBlocks(Band, Depth, Facts));
  if (Band.Text.size() > 1 && Height > 2 && !std::isfinite(Best.Cycles))
    Best.keepBetter(trySinking(Band, Depth, Facts));
  return Best;
}

} // namespace weft
