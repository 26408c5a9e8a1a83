// Gives a loop over all the cells of a grid the shape of the nest's other loops.
//
//   for p < n * m: u[p] = v[p]   becomes   for i < n: for j < m: u[i * m + j] = v[i * m + j]
//
// As one long row it would run past the row length, and the guard would always fail.
#include "Tracer.h"

using namespace llvm;

namespace weft {

/// Fewer cells than this are the channels of a pixel, or the members of a struct.
constexpr int64_t LeastFixedRow = 16;

/// Splits a count of cells into the extents of nested loops, outermost first.
std::optional<std::vector<Poly>> Tracer::factorLength(const Poly &Cells,
                                                      const std::set<Poly> &Rows) {
  for (const Poly &Row : reverse(Rows)) {
    Poly Rest = Cells, Count = Rest.extractMultiples(Row, 1);
    std::optional<int64_t> Fixed = Count.asConstant();
    if (!Rest.isZero() || !Ints.isAffine(Count) || (Fixed && (*Fixed < 2 || Cells.degree() > 1)))
      continue;
    if (auto Inner = factorLength(Row, Rows)) {
      Inner->insert(Inner->begin(), Count);
      return Inner;
    }
  }
  return Ints.isAffine(Cells) ? std::optional(std::vector{Cells}) : std::nullopt;
}

static isl::set countingTo(const Conditions &Tests, const TraceBlock &Before, const Poly &Extent) {
  Poly Counter = Poly::symbol(Before.depth());
  return Before.Domain.intersect(Tests.whereNonNegative(Counter))
      .intersect(Tests.whereNonNegative(Extent - Counter - 1));
}

/// Opens a loop that the IR does not have, and returns its body.
const TraceBlock *Tracer::addCountingLoop(const TraceBlock *Before, const Poly &Extent) {
  return &T.Blocks.emplace_back(TraceBlock{countingTo(Tests, *Before, Extent), Before->IsExact,
                                           &addLoop(nullptr, Before), Before});
}

void Tracer::closeCountingLoops(const TraceBlock *Innermost, const TraceLoop *Outside) {
  for (const TraceLoop *Loop = Innermost->Loop; Loop != Outside; Loop = Loop->Parent)
    T.Loops[Loop->Model->Id].After = next(Loop->Before.Block);
}

/// If the loop, whose counter ends at \p Last, runs through whole rows: makes it count the rows,
/// puts Current in loops over their cells, and returns the number of source iterations done.
std::optional<Poly> Tracer::foldIntoRows(Scope &S, const Poly &Last) {
  TraceLoop &Loop = *S.Loop;
  Poly Cells = Last - Loop.Start + 1;
  if (!S.Source->isInnermost() || !Loop.ExitsAtLatch || !Ints.isInvariant(Cells))
    return std::nullopt;
  // A product in the bound has become a parameter.
  for (auto [Id, Named] : enumerate(N.Symbols))
    if (Named.Kind == Symbol::Parameter && Named.Value->Kind == Expr::Index && Named.Divisor == 1 &&
        Named.Value->Type->isIntegerTy(64))
      Cells = Cells.substitute(Id, Named.Value->Formula);
  const BasicBlock *Header = S.Source->getHeader();
  const TraceBlock *Before = Loop.Before.Block;
  auto Extents = factorLength(Cells, Learned.RowLengths[Header]);
  if (!Extents || Extents->size() == 1 || Before->depth() + Extents->size() > T.Dimensions) {
    Sweeps.push_back({Header, &Loop, Cells});
    return std::nullopt;
  }
  Integer Whole{.Needs = {{Cells, 63, false}}};
  for (const Poly &Extent : *Extents)
    Whole.addNeeds({.Needs = {{Extent - 1, 63, false}}});
  if (!Assumed.satisfy(Whole, Before->Domain))
    return std::nullopt;

  Loop.Start = 0;
  Loop.Model->CountsDown = false;
  Current = &T.Blocks.emplace_back(
      TraceBlock{countingTo(Tests, *Before, Extents->front()), Before->IsExact, &Loop, Before});
  Poly Done;
  S.Continues = Current->Domain.subtract(Current->Domain);
  for (auto [Index, Extent] : enumerate(*Extents)) {
    if (Index > 0)
      Current = addCountingLoop(Current, Extent);
    SymbolId Counter = Current->Loop->Model->Depth;
    Ints.Counted[Counter] = S.Source;
    Done = Done * Extent + Poly::symbol(Counter);
    S.Continues = S.Continues.unite(Tests.whereNonNegative(Extent - Poly::symbol(Counter) - 2));
  }
  return Done;
}

/// Starts the walk again if a sweep runs through an array that has shorter rows elsewhere.
void Tracer::learnRowLengths() {
  for (const Sweep &Flat : Sweeps) {
    std::set<Poly> Rows;
    for (const Ref &R : T.Refs) {
      int64_t Step = R.Address.coefficientOf(Flat.Loop->Model->Depth).asConstant().value_or(0);
      if (R.Where.Block->Loop != Flat.Loop || Step == 0 || pointerPart(N, R.Address).isZero())
        continue;
      for (const Ref &Other : T.Refs) {
        // Another member of the same struct is another array.
        int64_t Gap = (Other.Address - R.Address).constantTerm() / Step;
        if (pointerPart(N, Other.Address) != pointerPart(N, R.Address) ||
            std::abs(Gap) >= Flat.Cells.asConstant().value_or(INT64_MAX))
          continue;
        for (SymbolId Counter = 0; Counter < Other.Where.Block->depth(); ++Counter)
          if (Poly Stride = Other.Address.coefficientOf(Counter);
              Ints.isInvariant(Stride) && Stride.content() % Step == 0 &&
              Stride.asConstant().value_or(INT64_MAX) / std::abs(Step) >= LeastFixedRow)
            Rows.insert(Stride.dividedBy(std::abs(Step)));
      }
    }
    auto Extents = factorLength(Flat.Cells, Rows);
    if (Extents && Extents->size() > 1 && Learned.RowLengths[Flat.Source].empty() &&
        Flat.Loop->Model->Depth + Extents->size() <= T.Dimensions) {
      Learned.RowLengths[Flat.Source] = Rows;
      Learned.WalkAgain = true;
    }
  }
}

} // namespace weft
