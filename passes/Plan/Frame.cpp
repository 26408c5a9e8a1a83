#include "weft/Plan/Frame.h"
#include <cmath>

using namespace llvm;

namespace weft {
namespace {

/// Gauss-Jordan elimination that remembers which loops make up each reduced row.
/// Coefficients are small, and Frame::of checks its result in integers.
class Elimination {
public:
  struct Row {
    std::array<double, MaxDepth> Counters{};
    std::array<double, MaxLevels> Loops{};
  };

  /// Returns false, and adds nothing, if the row depends on those before.
  bool add(const Linear &Value, unsigned Depth) {
    Row New;
    std::ranges::copy(Value.Coef, New.Counters.begin());
    New.Loops[Depth] = 1;
    for (unsigned D = 0; D < MaxDepth; ++D)
      if (Pivots[D])
        subtract(New, *Pivots[D], D);
    auto *Lead = find_if(New.Counters, [](double X) { return std::abs(X) > 1e-9; });
    if (Lead == New.Counters.end())
      return false;
    unsigned Pivot = Lead - New.Counters.begin();
    for (std::optional<Row> &Other : Pivots)
      if (Other)
        subtract(*Other, New, Pivot);
    Pivots[Pivot] = New;
    return true;
  }

  std::array<std::optional<Row>, MaxDepth> Pivots;

private:
  static void subtract(Row &From, const Row &By, unsigned Pivot) {
    if (From.Counters[Pivot] == 0)
      return;
    double Factor = From.Counters[Pivot] / By.Counters[Pivot];
    for (unsigned I = 0; I < MaxDepth; ++I)
      From.Counters[I] -= Factor * By.Counters[I];
    for (unsigned I = 0; I < MaxLevels; ++I)
      From.Loops[I] -= Factor * By.Loops[I];
  }
};

} // namespace

std::optional<Frame> Frame::of(const Piece &P) {
  Elimination Rows;
  SmallVector<unsigned, MaxDepth> Used;
  // The loops of a register tile must be ones that move the counters, so they come first.
  unsigned Stream = P.streamDepth();
  for (unsigned Turn = 0; Turn < P.depth(); ++Turn) {
    unsigned Depth = (Stream + Turn) % P.depth();
    const Level &L = P.Levels[Depth];
    bool RepeatsStream = Depth > Stream && L.Value == P.Levels[Stream].Value;
    if (!L.isTile() && !RepeatsStream && Rows.add(L.Value.Row, Depth))
      Used.push_back(Depth);
  }
  if (Used.size() != P.Source->depth())
    return std::nullopt;

  Frame Result;
  for (unsigned Depth : Used) {
    const Affine &Value = P.Levels[Depth].Value;
    Result.IsExact &= Value.Symbolic.isZero();
    for (unsigned D = 0; D < Used.size(); ++D) {
      Result.Steps[Depth][D] =
          std::llround(Rows.Pivots[D]->Loops[Depth] / Rows.Pivots[D]->Counters[D]);
      Result.Origin[D] -= Result.Steps[Depth][D] * Value.Row.Const;
    }
  }
  for (unsigned A : Used)
    for (unsigned B : Used)
      if (P.Levels[A].Value.Row.along(Result.Steps[B]) != (A == B))
        return std::nullopt;
  return Result;
}

bool isDetermined(const Linear &Row, ArrayRef<Level> Outer) {
  Elimination Rows;
  for (const Level &L : Outer)
    if (!L.isTile())
      Rows.add(L.Value.Row, 0);
  return !Rows.add(Row, 0);
}

} // namespace weft
