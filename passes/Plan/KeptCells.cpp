#include "weft/Plan/KeptCells.h"
#include "weft/Plan/RegisterTile.h"

using namespace llvm;

namespace weft {

std::vector<KeptCell> findKeptCells(const Nest &N, Pieces Text) {
  std::vector<KeptCell> Kept;
  if (Text.front().streamDepth() == Text.front().depth())
    return Kept;
  std::optional<RegisterTile> Tile = buildRegisterTile(N, Text);
  if (!Tile)
    return Kept;
  SmallSetVector<unsigned, 8> Families;
  for (const TileOp &Op : Tile->Ops)
    if (Op.IsLive && Op.Memory && (Op.IsInvariant || Op.Kind == TileOp::Carried))
      Families.insert(Op.Family);
  for (unsigned Id : Families)
    if (const Family &F = Tile->Families[Id]; !F.Where.Target->IsVariable)
      Kept.push_back({&Text[F.Piece], F.Leader, F.StreamStep != Point{}});
  return Kept;
}

Pieces bodyAround(Pieces Text, const Piece &Member) {
  auto Loops = childrenAt(Text, std::max(Member.depth(), 1U) - 1);
  return *find_if(Loops, [&](Pieces Loop) { return &Member < Loop.end(); });
}

} // namespace weft
