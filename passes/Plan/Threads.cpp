#include "weft/Plan/Threads.h"
#include "weft/Plan/Frame.h"
#include "weft/Plan/Storage.h"

using namespace llvm;

namespace weft {

constexpr int64_t MaxGrain = 256, MostRowsInTile = 4;

bool hasThreads(Pieces Text) { return any_of(Text, std::mem_fn(&Piece::isThreaded)); }

SmallVector<Pieces> sharedLoops(Pieces Text) {
  SmallVector<Pieces> Found;
  while (!(Text = Text.drop_until(std::mem_fn(&Piece::isThreaded))).empty()) {
    Found.push_back(childrenAt(Text, Text.front().threadDepth()).front());
    Text = Text.drop_front(Found.back().size());
  }
  return Found;
}

static Axis axisThrough(Pieces Text, SmallVector<unsigned> Depths) {
  Axis Result{std::move(Depths)};
  for (auto [P, Depth] : zip(Text, Result.Depths))
    for (const Level &L : P.Levels)
      if (int64_t Both = std::lcm(Result.Grain, L.Width);
          L.Value == P.Levels[Depth].Value && Both <= MaxGrain)
        Result.Grain = Both;
  return Result;
}

Axis axisAt(Pieces Text, unsigned Depth) {
  return axisThrough(Text, SmallVector<unsigned>(Text.size(), Depth));
}

SmallVector<Axis, 2> axesOf(Pieces Text) {
  unsigned First = Text.front().threadDepth();
  SmallVector<Axis, 2> Axes;
  if (Text.front().Levels[First].Threads != Sharing::Around)
    Axes.push_back(axisAt(Text, First));
  SmallVector<unsigned> Second;
  for (const Piece &P : Text)
    for (unsigned Depth = First + 1; Depth < P.depth(); ++Depth)
      if (P.Levels[Depth].Threads != Sharing::None)
        Second.push_back(Depth);
  if (!Second.empty())
    Axes.push_back(axisThrough(Text, Second));
  return Axes;
}

/// Whether a cut, a buffer or a register tile counts from the start of a tile at \p Depth.
static bool needsWholeTiles(Pieces Text, unsigned Depth) {
  return any_of(Text, [&](const Piece &P) {
    const Level &Tile = P.Levels[Depth];
    const Array &Written = *P.Source->Write->Target;
    return !P.Cuts.empty() || any_of(P.Copies, [&](const auto &C) { return C->Depth > Depth; }) ||
           any_of(P.Levels,
                  [&](const Level &L) { return L.Value == Tile.Value && L.Width == Tile.Size; }) ||
           (Written.IsVariable && any_of(layoutOf(Written, Text).Dimensions, [&](const auto &D) {
              return D.Kind == D.Tiled && D.Depth == Depth;
            }));
  });
}

int64_t rowGrain(Pieces Text, unsigned Depth) {
  int64_t Size = Text.front().Levels[Depth].Size, Grain = axisAt(Text, Depth).Grain;
  return Size % Grain != 0 || needsWholeTiles(Text, Depth) ? Size : Grain;
}

int64_t leastRowHeight(Pieces Text, unsigned Depth) {
  return std::max(rowGrain(Text, Depth), Text.front().Levels[Depth].Size / MostRowsInTile);
}

bool isUneven(Pieces Text) {
  const Piece &P = deepestOf(Text);
  unsigned Depth = axesOf(Text).front().Depths[&P - Text.data()];
  ArrayRef<Level> Outer = ArrayRef(P.Levels).take_front(P.threadDepth());
  return any_of(P.Source->Slants, [&](const Point &Row) {
    auto Moves = [&](unsigned D) {
      return Row[D] != 0 && !isDetermined(Linear::counter(D), Outer);
    };
    return count_if(seq(MaxDepth), Moves) > 1 && any_of(seq(MaxDepth), [&](unsigned D) {
             return Moves(D) && P.Levels[Depth].Value.Row.Coef[D] != 0;
           });
  });
}

bool isOrdered(Pieces Text, const Array &A) {
  return any_of(
      Text, [&](const Piece &P) { return P.Source->Write->Target == &A && !P.Source->Reduction; });
}

const Piece &writerOf(Pieces Text, const Array &A) {
  return *find_if(Text, [&](const Piece &P) { return P.Source->Write->Target == &A; });
}

} // namespace weft
