// Skewing adds a multiple of an outer loop's counter to an inner loop's.
//
//   for i: for j: S(i, j)   becomes   for i: for j: S(i, j - factor * i)
//
// Alone it changes no order, and so is always legal; it lets other steps follow.
#include "Transforms.h"

using namespace llvm;

namespace weft {

constexpr int64_t MaxCoefficient = 1 << 12;

MaybeRefusal skew(const Target &T) {
  LoopRange Loop = T.loop();
  std::optional<unsigned> By = findLevel(T.Context.N, T.Through, T.Request.Other);
  if (!By || *By == Loop.Depth ||
      (*By > Loop.Depth && T.loopAt(*By).Text.size() != Loop.Text.size()))
    return shapeRefusal("loop " + T.Request.Other + " is not in one nest with loop " +
                        T.Request.Loops.front());
  if (T.Through.Levels[*By].isTile() || T.Through.Levels[Loop.Depth].isTile())
    return shapeRefusal("a tile loop cannot be skewed");
  if (MaybeRefusal Reason = checkUnfixed(Loop, MaxLevels))
    return Reason;
  int64_t Factor = T.Request.Numbers.front();
  for (Piece &P : Loop.Text) {
    Affine &Value = P.Levels[Loop.Depth].Value;
    Value = skewed(Value, P.Levels[*By].Value, Factor);
    if (any_of(Value.Row.Coef, [](int64_t C) { return std::abs(C) > MaxCoefficient; }))
      return shapeRefusal("the factors of the skews multiply to more than " +
                          Twine(MaxCoefficient));
  }
  return std::nullopt;
}

} // namespace weft
