// Fusion runs two neighbouring loops as one, with the second some iterations behind.
//
//   for i: A(i);  for j: B(j)   becomes   for i: { A(i); B(i - shift) }
//
// Legal when no dependence then runs backward. Without a shift, it takes the least that does so.
// What lies between the two loops moves before the first, or else after the second.
#include "Transforms.h"
#include "weft/Analysis/Legality.h"

using namespace llvm;

namespace weft {

constexpr int64_t MaxShift = 64;

MaybeRefusal fuse(const Target &T) {
  const Nest &N = T.Context.N;
  OrRefusal<const Piece *> Other = findPiece(T.Whole, N, T.Request.Loops.back(), T.Request.Other);
  if (!Other)
    return Other.refusal();
  LoopRange First = T.loop();
  unsigned Depth = First.Depth;
  LoopRange Second = loopAround(T.Whole, **Other, Depth);
  MutableArrayRef<Piece> Text(First.Text.begin(), std::max(First.Text.end(), Second.Text.end()));
  if (findLevel(N, **Other, T.Request.Loops.back()) != Depth ||
      Second.Text.begin() < First.Text.end() || sharedDepth(Text) != Depth ||
      First.Through->Levels[Depth].Size != Second.Through->Levels[Depth].Size)
    return shapeRefusal("loop " + T.Request.Loops.back() + " does not follow loop " +
                        T.Request.Loops.front() + " at the same depth");
  if (any_of(Text, [](const Piece &P) { return !P.Copies.empty(); }))
    return shapeRefusal("an array is already copied in these loops");
  for (const LoopRange &Loop : {First, Second})
    if (MaybeRefusal Reason = checkUnfixed(Loop, Depth))
      return Reason;

  size_t Middle = First.Text.size(), Late = Second.Text.begin() - Text.begin();
  bool MiddleNeedsFirst = false;
  int64_t Shift = 0;
  for (const Link &L : linksWithin(Text, Depth, T.Context.Deps)) {
    MiddleNeedsFirst |= L.From < Middle && L.To >= Middle && L.To < Late;
    if (L.From < Middle && L.To >= Late)
      Shift = std::clamp(-leastDistance(Text, L, Depth).value_or(0), Shift, MaxShift);
  }
  const Level Fused = First.Through->Levels[Depth];
  for (Piece &P : Second.Text) {
    Level &L = P.Levels[Depth];
    L.Value.Row.Const += T.Request.Numbers.empty() ? Shift * L.Size : T.Request.Numbers.front();
    std::tie(L.Loop, L.Tiling) = std::pair(Fused.Loop, Fused.Tiling);
  }
  unsigned Outside = std::exchange(Text.front().Shared, Depth);
  Second.Text.front().Shared = Depth + 1;
  if (MiddleNeedsFirst)
    std::rotate(Text.begin() + Middle, Text.begin() + Late, Text.end());
  else
    std::rotate(Text.begin(), Text.begin() + Middle, Text.begin() + Late);
  Text.front().Shared = Outside;
  return std::nullopt;
}

} // namespace weft
