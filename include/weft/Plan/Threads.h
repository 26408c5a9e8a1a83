// How a plan divides its work among threads. Checking, pricing and emitting all go by this.
//
// The outermost marked loop of a piece is its shared loop. A thread runs that loop whole, on the
// points whose value along it lies in the thread's own range; so tiles keep their size however
// many threads there are. A second marked loop cuts those ranges again when the first is short.
#ifndef WEFT_PLAN_THREADS_H
#define WEFT_PLAN_THREADS_H

#include "weft/Model/Fold.h"
#include "weft/Plan/Plan.h"

namespace weft {

/// What starting a team and one barrier cost, with the data that then moves between cores.
constexpr int64_t ForkCycles = 30'000, BarrierCycles = 1'000;
/// Each thread must have this many times their cost in work.
constexpr int64_t WorkPerOverhead = 2;
/// A wavefront keeps a thread busy for every so many steps in a row.
constexpr int64_t BlocksPerThread = 2;

bool hasThreads(Pieces Text);
/// The shared loops of \p Text, each as its run of pieces.
llvm::SmallVector<Pieces> sharedLoops(Pieces Text);

/// One direction in which the points of a shared loop are dealt out.
struct Axis {
  /// The loop that gives it, for each piece.
  llvm::SmallVector<unsigned> Depths;
  /// A thread's range starts at a multiple of this, so that no register tile is cut.
  int64_t Grain = 1;
};
/// The axis along the loop at \p Depth, which is around all of \p Text.
Axis axisAt(Pieces Text, unsigned Depth);
/// The one or two axes of the independent shared loop \p Text.
llvm::SmallVector<Axis, 2> axesOf(Pieces Text);

/// Whether some iterations of the loop at \p Depth have more work than others, as in a triangle.
bool isUneven(Pieces Text, unsigned Depth);
/// Roughly how much of the box around it the domain of \p S fills.
double fillOfBox(const Statement &S);

/// The first of \p Text that writes \p A.
const Piece &writerOf(Pieces Text, const Array &A);

} // namespace weft

#endif
