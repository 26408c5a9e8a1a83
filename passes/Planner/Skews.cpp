// Candidates that skew a nest so that its loops follow the written cells.
#include "Search.h"

using namespace llvm;

namespace weft {

/// A table that is filled diagonal by diagonal can often be filled row by row, from the last up.
Choice Search::tryRows(const Plan &P, unsigned Depth) {
  const Piece &Deepest = deepestOf(P.Text);
  ArrayRef<Subscript> Cell = Deepest.Source->Write->Subscripts;
  if (sharedDepth(P.Text) < Depth + 2 || Cell.size() < 2)
    return {};
  const Linear &Row = Cell.end()[-2].Row, &Column = Cell.back().Row;
  if (Column.plus(Row, -1).Coef != Deepest.Levels[Depth].Value.Row.Coef)
    return {};
  std::vector<std::string> Names = namesOf(Deepest, {Depth, Depth + 1});
  Plan ByRows = P;
  if ((Column.Coef != Deepest.Levels[Depth + 1].Value.Row.Coef &&
       !attempt(ByRows, {StepKind::Skew, {Names[1]}, {1}, Names[0]})) ||
      !attempt(ByRows, {StepKind::Skew, {Names[0]}, {-1}, Names[1]}) || !isLegal(ByRows, Depth))
    return {};
  return priced(improveSequence(ByRows, Depth + 1).Candidate, Depth);
}

/// Where two loops move the written cell alike, as in `c[i + j] += ...`, skews the inner one by the
/// outer, which then stays on one cell and can sum it in a register.
Choice Search::tryGathering(const Plan &P, unsigned Depth) {
  const Piece &X = P.Text.front();
  std::optional<Frame> F = Frame::of(X);
  if (P.Text.size() > 1 || !F || !X.Source->Write->isAffine())
    return {};
  auto StepOf = [&](unsigned D) { return subscriptStep(*X.Source->Write, F->Steps[D]); };
  Plan Skewed = P;
  for (unsigned Outer = Depth; Outer < X.depth(); ++Outer)
    for (unsigned Inner = Outer + 1; Inner < X.depth() && StepOf(Outer) != Point{}; ++Inner)
      if (StepOf(Outer) == StepOf(Inner) &&
          !attempt(Skewed, {StepKind::Skew, namesOf(X, Inner), {1}, X.Levels[Outer].name()}))
        return {};
  if (Skewed.Steps.size() == P.Steps.size())
    return {};
  return tryRegisterTiles(
      Skewed, Depth,
      findBandFacts(Skewed.Text, Depth, linksWithin(Skewed.Text, Depth, Context.Deps)));
}

} // namespace weft
