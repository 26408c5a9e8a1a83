// The three steps that build a register tile around an innermost loop, its stream.
//
//   scalar-replace   for k: c[i] += a[k]           keeps c[i] in a register throughout
//   unroll-jam       for i: for k: S(i, k)         for i by 2: for k: { S(i, k); S(i + 1, k) }
//   vectorize        the same, with the copies in the lanes of a vector
//
// Legal when no dependence runs backward in the new order, and none but an anti dependence joins
// two lanes of one statement. The lanes of a reduction along the stream keep partial results.
#include "Transforms.h"
#include "weft/Plan/RegisterTile.h"

using namespace llvm;

namespace weft {

/// Makes the innermost real loop of \p Body its stream.
static MaybeRefusal startStream(MutableArrayRef<Piece> Body) {
  unsigned Depth = std::min(Body.front().streamDepth(), Body.front().depth() - 1);
  if (Body.front().Levels[Depth].isTile())
    return shapeRefusal("the innermost loop is a tile loop");
  for (Piece &P : Body)
    P.Levels[Depth].Kind = Role::Stream;
  return std::nullopt;
}

/// Moves Width iterations of the loop at \p Depth, which is in the perfect nest \p Body, into
/// its register tile.
static MaybeRefusal jamInto(MutableArrayRef<Piece> Body, unsigned Depth, const Level &Shape) {
  if (MaybeRefusal Reason = startStream(Body))
    return Reason;
  const Piece &First = Body.front();
  bool HasLanes = First.Levels.back().Kind == Role::Lanes;
  bool IsStream = Depth == First.streamDepth();
  if (Depth > First.streamDepth() || (IsStream && First.Levels[Depth].Width > 1) ||
      (HasLanes && Shape.Kind == Role::Lanes) || First.depth() >= MaxLevels)
    return shapeRefusal("loop " + First.Levels[Depth].name() +
                        " does not fit the register tile that is already there");
  for (Piece &P : Body) {
    Level &Outer = P.Levels[Depth];
    Level Inner{Outer.Loop, Outer.Tiling, Outer.Value,      1,
                Shape.Kind, Shape.Width,  Shape.VectorWidth};
    if (IsStream)
      Outer.Width = Shape.Width;
    else
      P.Levels.erase(P.Levels.begin() + Depth);
    P.Levels.insert(P.Levels.end() - HasLanes, Inner);
    P.Shared += IsStream && &P != &First;
  }
  return std::nullopt;
}

static MaybeRefusal jam(const Target &T, const Level &Shape) {
  LoopRange Loop = T.loop();
  const Level &Named = T.Through.Levels[Loop.Depth];
  if (Named.isTile() || Named.isInRegisters())
    return shapeRefusal("loop " + Named.name() + " is already tiled or unrolled");
  if (any_of(Loop.Text, [&](const Piece &P) {
        return any_of(P.Copies, [&](const auto &C) { return C->Depth > Loop.Depth || C->Panel; });
      }))
    return shapeRefusal("an array is already copied for loop " + Named.name());
  if (Shape.Width == 1)
    return std::nullopt;
  unsigned Innermost = std::min(T.Through.streamDepth(), T.Through.depth() - 1);
  if (Loop.Depth == Innermost && isPerfect(Loop.Text))
    return jamInto(Loop.Text, Loop.Depth, Shape);

  // Each innermost body takes the strip's loop inside; the loops between stay around them all.
  if (MaybeRefusal Reason = insertTileLoop(Loop.Text, Loop.Depth, Shape.Width, Loop.Depth))
    return Reason;
  unsigned Strip = Loop.Depth + 1;
  for (MutableArrayRef<Piece> Rest = Loop.Text; !Rest.empty();) {
    size_t Size = 1;
    while (Size < Rest.size() && isPerfect(Rest.take_front(Size + 1)))
      ++Size;
    MutableArrayRef<Piece> Body = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
    bool IsInnermost =
        Body.front().depth() > Strip + 1 &&
        (Body.begin() == Loop.Text.begin() || Body.front().Shared < Body.front().depth()) &&
        (Rest.empty() || Rest.front().Shared < Body.front().depth());
    if (IsInnermost)
      if (MaybeRefusal Reason = jamInto(Body, Strip, Shape))
        return Reason;
    for (Piece &P : Body.take_front(IsInnermost ? 0 : Size))
      std::rotate(P.Levels.begin() + Strip, P.Levels.begin() + Strip + 1, P.Levels.end());
    Body.front().Shared -= Body.begin() != Loop.Text.begin();
  }
  return std::nullopt;
}

MaybeRefusal unrollJam(const Target &T) {
  return jam(T, {.Kind = Role::Unrolled, .Width = T.Request.Numbers.front()});
}

MaybeRefusal vectorize(const Target &T) {
  Pieces Text = T.loop().Text;
  bool FitsLanes = true;
  for (const Piece &P : Text)
    for (const Access *A : P.Source->accesses())
      FitsLanes &= T.Context.N.hasVectorForm(A->Type) || A->Target->IsVariable;
  if (!FitsLanes)
    return shapeRefusal("an element type has no vector form");
  return jam(T, {.Kind = Role::Lanes,
                 .Width = T.Request.Numbers.front(),
                 .VectorWidth = T.Context.Core.lanesOf(widestBytes(T.Context.N, Text))});
}

MaybeRefusal scalarReplace(const Target &T) {
  LoopRange Loop = T.loop();
  const Piece &First = Loop.Text.front();
  if (!isPerfect(Loop.Text) || Loop.Depth != std::min(First.streamDepth(), First.depth() - 1))
    return shapeRefusal("loop " + T.Request.Loops.front() + " is not innermost");
  return startStream(Loop.Text);
}

} // namespace weft
