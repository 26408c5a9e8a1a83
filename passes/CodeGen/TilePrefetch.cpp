// Software prefetches for a register tile, where the hardware cannot tell what comes next.
// A prefetch is no access: it neither faults nor races, so it may point past an array.
#include "TileEmitter.h"

using namespace llvm;

namespace weft {

constexpr int64_t RowsAhead = 12;

void TileEmitter::prefetch(const TileOp &Op, const Point &Offset) {
  Value *Address = addressOf(Op, Offset, nullptr, /*MayNotExist=*/true);
  B.CreateIntrinsic(Intrinsic::prefetch, {B.getPtrTy()},
                    {Address, B.getInt32(0), B.getInt32(3), B.getInt32(1)});
}

/// The stream takes a few lines from each row and moves on to the next. Where the tile uses them
/// only once, it has too little work to hide the misses behind.
void TileEmitter::prefetchRows() {
  std::set<std::pair<unsigned, Point>> Lines;
  for (const TileOp &Op : Tile->Ops) {
    if (!Op.IsLive || Op.IsInvariant || Op.Lanes == 1 ||
        (Op.Kind != TileOp::Load && Op.Kind != TileOp::Store) || !Op.Memory->isAffine())
      continue;
    const Family &F = Tile->Families[Op.Family];
    const Array &A = *F.Where.Target;
    int64_t PerLine = std::max<int64_t>(1, LineBytes / N.bytesOf(Op.Type));
    if (F.Where.Buffer || A.IsVariable || A.rank() < 2 || F.Where.distance(N, F.LaneStep) != 1 ||
        std::abs(F.Where.distance(N, F.StreamStep).value_or(INT_MAX)) < 4 * PerLine ||
        any_of(Across, [&](unsigned Depth) { return F.Steps[Depth] == Point{}; }))
      continue;
    Point Line = Op.Offset;
    Line[A.rank() - 1] /= PerLine;
    if (Lines.emplace(Op.Family, Line).second)
      prefetch(Op, moved(Op.Offset, F.StreamStep, RowsAhead));
  }
}

/// The accumulators of the next tile lie in other rows, and nothing can start until they arrive.
/// A blocked stream is long enough to hide that.
void TileEmitter::prefetchNextTile() {
  const Piece &P = Text.front();
  if (Stream == Rounds.size() ||
      none_of(P.Copies, [](const auto &C) { return C->Panel.has_value(); }))
    return;
  const Level &Outer = P.Levels[Stream - Rounds.size() - 1];
  const auto *Along = find_if(Across, [&](unsigned D) { return P.Levels[D].Value == Outer.Value; });
  if (Along == Across.end())
    return;
  // For each row, the stores at its lowest and highest cells.
  std::map<std::pair<unsigned, Point>, std::tuple<const TileOp *, int64_t, int64_t>> Rows;
  for (const TileOp &Op : Tile->Ops) {
    if (!Op.IsLive || !Op.IsInvariant || Op.Kind != TileOp::Store)
      continue;
    const Family &F = Tile->Families[Op.Family];
    unsigned Last = F.Where.Target->rank() - 1;
    if (F.Where.Buffer || F.Where.Target->IsVariable || F.LaneStep != Linear::counter(Last).Coef ||
        F.Where.distance(N, F.LaneStep) != 1)
      continue;
    Point Row = Op.Offset;
    int64_t Cell = std::exchange(Row[Last], 0);
    auto &[Store, Low, High] = Rows.try_emplace({Op.Family, Row}, &Op, Cell, Cell).first->second;
    Low = std::min(Low, Cell);
    High = std::max(High, Cell + Op.Lanes - 1);
  }
  for (const auto &[Row, Run] : Rows) {
    auto [Store, Low, High] = Run;
    const Family &F = Tile->Families[Store->Family];
    int64_t PerLine = std::max<int64_t>(1, LineBytes / N.bytesOf(Store->Type));
    for (int64_t Cell = Low; Cell < High + PerLine; Cell += PerLine) {
      Point Offset = moved(Row.second, F.LaneStep, std::min(Cell, High));
      prefetch(*Store, moved(Offset, F.Steps[*Along], Outer.Size));
    }
  }
}

} // namespace weft
