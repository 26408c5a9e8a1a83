// The sizes that the cost model assumes where only run time will tell.
#include "weft/Cost/CostModel.h"

using namespace llvm;

namespace weft {

constexpr double TypicalCells = 8e6, TypicalWork = 2e9, TypicalTimeSteps = 64, TypicalFilter = 6,
                 TypicalSparseRow = 16;

/// Loops that walk one dimension of one array are equally long.
static void shareExtents(const Nest &N, Sizes &Result) {
  std::map<std::pair<const Array *, size_t>, SmallVector<unsigned>> Walkers;
  for (const Statement &S : N.Statements)
    for (const Access *A : S.accesses())
      for (auto [Dimension, Index] : enumerate(A->Subscripts))
        for (unsigned D = 0; D < S.depth(); ++D)
          if (Index.Row.Coef[D] != 0 && Index.Row.counters() == 1 && !S.Extents[D])
            Walkers[{A->Target, Dimension}].push_back(S.Loops[D]->Id);
  Sizes Own = Result;
  for (const auto &[Dimension, Loops] : Walkers)
    for (unsigned Loop : Loops)
      for (unsigned Other : Loops)
        Result[Loop] = std::min(Result[Loop], Own[Other]);
}

/// Whether counter \p D runs from one entry of a table to another, as along a sparse row.
static bool walksSparseRow(const Nest &N, const Statement &S, unsigned D) {
  auto IsEntry = [&](SymbolId Id) {
    const Expr *Value = N.Symbols[Id].Value;
    const auto *Load = dyn_cast_or_null<LoadInst>(Value ? Value->Source : nullptr);
    return Load &&
           isa<GetElementPtrInst>(Load->getPointerOperand()->stripInBoundsConstantOffsets());
  };
  bool StartsAnywhere = false, EndsAtEntry = false;
  for (const Constraints &Part : convexParts(S.Domain))
    for (const Poly &Bound : Part) {
      int64_t Side = linearPart(Bound).Coef[D];
      // A counter from zero has the start in its upper bound.
      StartsAnywhere |= (Side > 0 && Bound.mentions([](SymbolId Id) { return Id >= MaxDepth; })) ||
                        (Side < 0 && Bound.termsWith(IsEntry).terms().size() > 1);
      EndsAtEntry |= Side < 0 && Bound.mentions(IsEntry);
    }
  return StartsAnywhere && EndsAtEntry;
}

/// The loops that stay short however large the data is, with their usual lengths: sparse rows, and
/// filters that slide over two or more dimensions, as p and q do in a[i + p][j + q].
static SmallMapVector<const NestLoop *, double, 4> findShortLoops(const Nest &N) {
  SmallMapVector<const NestLoop *, double, 4> All;
  for (const Statement &S : N.Statements)
    for (unsigned D = 0; D < S.depth(); ++D)
      if (walksSparseRow(N, S, D))
        All[S.Loops[D]] = TypicalSparseRow;
  for (const Statement &S : N.Statements)
    for (const Access *A : S.Reads) {
      SmallSetVector<const NestLoop *, 4> Sliding;
      for (const Subscript &Index : A->Subscripts) {
        auto IsSummed = [&](unsigned D) {
          return subscriptStep(*S.Write, Linear::counter(D).Coef) == Point{};
        };
        auto Used = to_vector(
            make_filter_range(seq(S.depth()), [&](unsigned D) { return Index.Row.Coef[D] != 0; }));
        if (Used.size() == 2 && !IsSummed(Used[0]) && IsSummed(Used[1]))
          Sliding.insert(S.Loops[Used[1]]);
      }
      for (const NestLoop *L : Sliding.getArrayRef().take_front(Sliding.size() > 1 ? MaxDepth : 0))
        All[L] = TypicalFilter;
    }
  return All;
}

Sizes typicalSizes(const Nest &N) {
  auto Short = findShortLoops(N);
  Sizes Result(N.Loops.size(), TypicalCells);
  std::vector<bool> MovesThroughData(N.Loops.size());
  for (const Statement &S : N.Statements) {
    auto Known = [&](unsigned D) {
      return S.Extents[D] ? double(S.Extents[D]) : Short.lookup(S.Loops[D]);
    };
    SmallSetVector<unsigned, MaxDepth> Spatial;
    double Work = TypicalWork;
    for (const Access *A : S.accesses()) {
      if (A->Target->isScalar())
        continue;
      // Each array has about the same number of cells, over the loops that move through it.
      SmallVector<unsigned, MaxDepth> Moving;
      double Cells = TypicalCells;
      for (unsigned D = 0; D < S.depth(); ++D) {
        if (A->isAffine() && subscriptStep(*A, Linear::counter(D).Coef) == Point{})
          continue;
        if (S.Extents[D])
          Cells /= Known(D);
        else
          Moving.push_back(D);
        if (Spatial.insert(D) && Known(D) > 0)
          Work /= Known(D);
      }
      double Rank = std::min<double>(Moving.size(), A->isAffine() ? A->Target->rank() : MaxDepth);
      for (unsigned D : Moving)
        Result[S.Loops[D]->Id] = std::min(Result[S.Loops[D]->Id], std::pow(Cells, 1 / Rank));
    }
    Spatial.remove_if([&](unsigned D) { return Known(D) > 0; });
    for (unsigned D : Spatial) {
      unsigned Id = S.Loops[D]->Id;
      // A boundary value that changes with time does not make the time loop a loop over data.
      MovesThroughData[Id] =
          MovesThroughData[Id] || none_of(N.Statements, [&](const Statement &Other) {
            return Other.depth() > S.depth() && is_contained(Other.Loops, S.Loops[D]);
          });
      Result[Id] = std::min(Result[Id], std::pow(Work, 1.0 / double(Spatial.size())));
    }
  }
  shareExtents(N, Result);
  for (auto [Id, Size] : enumerate(Result))
    Size = MovesThroughData[Id] ? std::max(32.0, std::floor(Size)) : TypicalTimeSteps;
  for (auto [L, Size] : Short)
    Result[L->Id] = Size;
  return Result;
}

} // namespace weft
