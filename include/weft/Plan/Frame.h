// A piece's counters as a function of its new loops: the inverse of its schedule.
#ifndef WEFT_PLAN_FRAME_H
#define WEFT_PLAN_FRAME_H

#include "weft/Plan/Plan.h"

namespace weft {

/// counters = Origin + the sum of Steps[depth] * (the value of the loop at that depth).
/// Tile loops, and loops whose value follows from the others, have a step of zero.
struct Frame {
  Point Origin{};
  std::array<Point, MaxLevels> Steps{};
  /// False if a loop is shifted by a parameter; Origin then leaves that out.
  bool IsExact = true;

  /// Fails where the loops skip points, so that the inverse is not integral.
  static std::optional<Frame> of(const Piece &P);
};

/// Whether \p Row is fixed once the loops \p Outer are.
bool isDetermined(const Linear &Row, llvm::ArrayRef<Level> Outer);

} // namespace weft

#endif
