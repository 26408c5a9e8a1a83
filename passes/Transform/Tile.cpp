// Tiling cuts each named loop into strips, and runs the loops over strips outermost.
//
//   for i: for j: S   becomes   for it: for jt: for i in it: for j in jt: S
//
// Legal when no dependence runs backward along a tile loop. A size of 1 leaves a loop whole.
#include "Transforms.h"

using namespace llvm;

namespace weft {

MaybeRefusal insertTileLoop(MutableArrayRef<Piece> Text, unsigned Depth, int64_t Size,
                            unsigned Position) {
  const Level &Inner = Text.front().Levels[Depth];
  unsigned Tiling = 0;
  for (const Piece &P : Text) {
    if (P.depth() >= MaxLevels || Inner.Size * Size > ParameterLimit)
      return shapeRefusal("loop " + Inner.name() + " is already tiled too many times");
    for (const Level &L : P.Levels)
      Tiling = std::max(Tiling, L.Loop == Inner.Loop ? L.Tiling : 0);
  }
  for (Piece &P : Text) {
    const Level &L = P.Levels[Depth];
    P.Levels.insert(P.Levels.begin() + Position, Level{L.Loop, Tiling + 1, L.Value, L.Size * Size});
    P.Shared += &P != &Text.front();
  }
  return std::nullopt;
}

MaybeRefusal tile(const Target &T) {
  auto [Outer, Inner] = std::ranges::minmax(T.Depths);
  OrRefusal<LoopRange> Nest = isolate(T, Outer, Inner);
  if (!Nest)
    return Nest.refusal();
  unsigned Added = 0;
  for (auto [Depth, Size] : zip(T.Depths, T.Request.Numbers))
    if (Size > 1) {
      if (MaybeRefusal Reason = insertTileLoop(Nest->Text, Depth + Added, Size, Outer + Added))
        return Reason;
      ++Added;
    }
  return std::nullopt;
}

} // namespace weft
