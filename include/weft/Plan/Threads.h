// How a plan divides its work among threads. Checking, pricing and emitting all go by this.
//
// The outermost marked loop of a piece is its shared loop. A thread runs that loop whole, on the
// points whose value along it lies in the thread's own range; so tiles keep their size however
// many threads there are. A second marked loop cuts those ranges again when the first is short.
// If the first is marked Around, only the second is cut, and no barrier is needed inside the first.
#ifndef WEFT_PLAN_THREADS_H
#define WEFT_PLAN_THREADS_H

#include "weft/Model/Fold.h"
#include "weft/Plan/Plan.h"

namespace weft {

/// What starting a team and one barrier cost, with the data that then moves between cores.
/// Measured by benchmarks/programs/threads/overheads.c, on Zen 3 cores that share no cache.
constexpr int64_t ForkCycles = 42'000, BarrierCycles = 2'500;
/// Each thread must have this many times their cost in work.
constexpr double WorkPerOverhead = 1.5;
/// What two threads lose on each row of an array that they both write, from lines at its cuts.
constexpr int64_t RowCutCycles = 800;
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

/// The rows of a wavefront over the loop at \p Depth are made of this many values of its counter.
/// Where that is less than a tile, they take the place of the tiles, with a height that gives each
/// thread as many rows.
int64_t rowGrain(Pieces Text, unsigned Depth);
/// The least height of a row that is worth a thread, which must fetch its data from another core.
int64_t leastRowHeight(Pieces Text, unsigned Depth);

/// Whether the first axis of the shared loop \p Text has more work at one end, as in a triangle.
bool isUneven(Pieces Text);

/// Whether the order of the folds into \p A decides which of two equal values, the zeros, is kept.
bool isOrdered(Pieces Text, const Array &A);
/// The first of \p Text that writes \p A.
const Piece &writerOf(Pieces Text, const Array &A);

} // namespace weft

#endif
