// What Cost and CodeGen ask of a register tile once it is built.
#include "weft/Plan/RegisterTile.h"

using namespace llvm;

namespace weft {

constexpr size_t MaxScattered = 384;

bool RegisterTile::isIdempotent() const {
  return none_of(Ops, [&](const TileOp &Op) {
    bool Reads =
        Op.Kind == TileOp::Load || Op.Kind == TileOp::LoadBlock || Op.Kind == TileOp::Carried;
    return Op.IsLive && Reads && any_of(Families, [&](const Family &F) {
             return F.IsWritten && F.Where == Families[Op.Family].Where;
           });
  });
}

unsigned RegisterTile::countRounds(const Piece &P) const {
  SmallSetVector<const Family *, 2> Kept;
  for (const TileOp &Op : Ops) {
    if (!Op.IsLive || !(Op.Kind == TileOp::Carried || (Op.Kind == TileOp::Store && Op.IsInvariant)))
      continue;
    const Family &F = Families[Op.Family];
    bool IsSum = Op.Kind == TileOp::Carried || any_of(Ops, [&](const TileOp &Old) {
                   return Old.IsLive && Old.Kind == TileOp::Carried && Old.Next == Op.Inputs[0];
                 });
    if (!IsSum || F.StreamStep != Point{} ||
        count_if(Families, [&](const Family &X) { return X.Where.Target == F.Where.Target; }) > 1)
      return 0;
    Kept.insert(&F);
  }
  if (Kept.empty() || Window > 1 || Premise)
    return 0;
  // The accumulators are loaded before the rounds and stored after them, so the same points must
  // run in every round: the rounds and the stream must form a box.
  auto IsSideOfBox = [&](unsigned D) {
    const Point &Row = P.Levels[D].Value.Row.Coef;
    unsigned Counter = find(Row, 1) - Row.begin();
    return Counter < MaxDepth && P.Source->IsRectangular[Counter] &&
           all_of(P.Levels, [&](const Level &L) { return L.Value.Row.keepsApart(Counter); });
  };
  if (!P.Cuts.empty() || !IsSideOfBox(StreamDepth))
    return 0;
  unsigned Depth = StreamDepth;
  auto IsRound = [&](unsigned D) {
    return IsSideOfBox(D) && !P.Levels[D].isTile() && P.Levels[D].Threads == Sharing::None &&
           none_of(P.Copies, [&](const auto &C) { return C->Depth > D; }) &&
           all_of(Kept, [&](const Family *F) { return F->Steps[D] == Point{}; });
  };
  while (Depth > 0 && IsRound(Depth - 1))
    --Depth;
  return StreamDepth - Depth;
}

LastWindow RegisterTile::lastWindow(const Nest &N, const Machine &Core) const {
  if (isIdempotent())
    return LastWindow::Overlaps;
  auto CrossesSteps = [](const TileOp &Op) {
    return Op.IsLive &&
           ((Op.Kind == TileOp::Store && Op.IsInvariant) ||
            is_contained({TileOp::Shuffle, TileOp::Carried, TileOp::LoadBlock, TileOp::StoreBlock},
                         Op.Kind));
  };
  return Core.HasCheapMaskedStores && AreStepsApart && none_of(Ops, CrossesSteps) &&
                 countScattered(N, Core, /*InLoop=*/true) == 0
             ? LastWindow::Masked
             : LastWindow::Scalar;
}

int64_t RegisterTile::spacingOf(const Nest &N, const TileOp &Op, const Machine &Core) const {
  const Family &F = Families[Op.Family];
  if (Op.Lanes < 4 || !Op.Memory->isAffine() || F.Where.Buffer || F.Where.Target->hasTables() ||
      !(Op.Kind == TileOp::Store ? Core.HasCheapMaskedStores
                                 : Core.masksLoadsOf(N.bytesOf(Op.Type))))
    return 0;
  int64_t Step = F.Where.distance(N, F.LaneStep).value_or(0);
  return Step >= 2 && Step <= std::min<int64_t>(4, Op.Lanes / 2) ? Step : 0;
}

size_t RegisterTile::countScattered(const Nest &N, const Machine &Core, bool InLoop) const {
  size_t Count = 0;
  for (const TileOp &Op : Ops) {
    bool IsAccess = Op.Kind == TileOp::Load || Op.Kind == TileOp::Store;
    if (!Op.IsLive ||
        !(IsAccess ? Op.IsInvariant != InLoop : Op.Kind == TileOp::Carried && !InLoop))
      continue;
    const Family &F = Families[Op.Family];
    if (!Op.Memory->isAffine() ||
        (std::abs(F.Where.distance(N, F.LaneStep).value_or(2)) > 1 && !spacingOf(N, Op, Core)))
      Count += Op.Lanes;
  }
  return Count;
}

bool RegisterTile::isTooScattered(const Nest &N, const Machine &Core) const {
  return countScattered(N, Core, /*InLoop=*/true) > MaxScattered ||
         countScattered(N, Core, /*InLoop=*/false) > MaxScattered;
}

size_t RegisterTile::countLaneLoads(const Nest &N, const Machine &Core) const {
  size_t Count = 0;
  for (const TileOp &Op : Ops)
    if (Op.IsLive && Op.Kind == TileOp::Load && Op.Lanes > 1 && !Families[Op.Family].Where.Buffer &&
        !Core.masksLoadsOf(N.bytesOf(Op.Type)))
      Count += Op.Lanes;
  return Count;
}

size_t RegisterTile::countStreams(const Nest &N) const {
  std::set<std::pair<const Array *, Point>> Rows;
  for (const TileOp &Op : Ops) {
    if (!Op.IsLive || !Op.Memory || Op.IsInvariant || Op.Kind == TileOp::Carried)
      continue;
    const Family &F = Families[Op.Family];
    if (F.Where.Buffer || F.Where.Target->IsVariable ||
        std::abs(F.Where.distance(N, F.StreamStep).value_or(0)) != 1)
      continue;
    for (unsigned Lane = 0; Lane < Op.Lanes; ++Lane) {
      Point Row = moved(moved(Op.Offset, F.LeaderOffset, 1), F.LaneStep, Lane);
      Row[F.Where.Target->rank() - 1] = 0;
      Rows.emplace(F.Where.Target, Row);
    }
  }
  return Rows.size();
}

size_t RegisterTile::countRows() const {
  std::set<std::pair<unsigned, Point>> Rows;
  for (const TileOp &Op : Ops)
    if (Op.IsLive && Op.Memory && !Op.IsInvariant && Op.Kind != TileOp::Carried) {
      const Family &F = Families[Op.Family];
      Point Row = F.Where.Buffer ? Point{} : Op.Offset;
      Row[std::max(F.Where.Target->rank(), 1U) - 1] = 0;
      Rows.emplace(Op.Family, Row);
    }
  return Rows.size();
}

bool usesMasks(Pieces Text) {
  const Piece &P = Text.front();
  return P.Facts.IsIndependent && P.Levels.back().Kind == Role::Lanes &&
         !followsStream(P, P.Levels.back());
}

bool canRunRowByRow(Pieces Text) {
  const Piece &P = Text.front();
  return P.Facts.AreLanesIndependent && P.Facts.Uncached.empty() &&
         P.Levels.back().Kind == Role::Lanes && P.depth() > P.streamDepth() + 2 &&
         P.Levels[P.streamDepth()].Width == 1;
}

std::vector<Piece> rowByRow(Pieces Text) {
  std::vector<Piece> Result(Text.begin(), Text.end());
  for (Piece &P : Result) {
    auto Stream = P.Levels.begin() + P.streamDepth();
    for (Level &L : make_range(Stream, std::rotate(Stream, Stream + 1, P.Levels.end() - 1)))
      L = {L.Loop, L.Tiling, L.Value};
    P.Facts.IsIndependent = true;
  }
  return Result;
}

std::vector<Piece> unjammed(Pieces Text) {
  std::vector<Piece> Result(Text.begin(), Text.end());
  for (auto [Old, New] : zip(Text, Result)) {
    auto Inner = New.Levels.begin() + Old.streamDepth();
    auto Stream = std::stable_partition(Inner, New.Levels.end(),
                                        [&](const Level &L) { return !followsStream(Old, L); });
    for (Level &L : make_range(Inner, Stream))
      L = {L.Loop, L.Tiling, L.Value};
  }
  return Result;
}

} // namespace weft
