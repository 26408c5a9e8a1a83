// Interchange puts the named loops in the order given, in the places that they held.
//
//   for i: for j: S(i, j)   becomes   for j: for i: S(i, j)
//
// Legal when every dependence still runs forward in the new order.
#include "Transforms.h"

using namespace llvm;

namespace weft {

MaybeRefusal interchange(const Target &T) {
  SmallVector<unsigned, MaxDepth> Places = T.Depths;
  sort(Places);
  OrRefusal<LoopRange> Nest = isolate(T, Places.front(), Places.back());
  if (!Nest)
    return Nest.refusal();
  for (Piece &P : Nest->Text) {
    SmallVector<Level, MaxDepth> Moved;
    for (unsigned Depth : T.Depths)
      Moved.push_back(P.Levels[Depth]);
    for (auto [Place, L] : zip(Places, Moved))
      P.Levels[Place] = std::move(L);
  }
  return std::nullopt;
}

} // namespace weft
