// The run-time estimate of work that keeps small nests on one thread.
#include "Team.h"
#include "weft/Plan/Threads.h"

using namespace llvm;

namespace weft {
namespace {

/// Sizes of the box around a statement's domain.
class Box {
public:
  Box(Builder &B, const Statement &S) : B(B) {
    for (unsigned D = 0; D < S.depth(); ++D)
      Extents.push_back(B.max(B.extentOf(S, D), B.index(0)));
  }
  Value *points() const {
    Value *Product = B.index(1);
    for (Value *Extent : Extents)
      Product = times(B, Product, Extent);
    return Product;
  }
  /// The stretches of \p Size that the values of \p L cover in one iteration of \p Outer.
  Value *stretches(const Level &L, int64_t Size, ArrayRef<Level> Outer) const {
    Value *Span = B.index(0);
    for (unsigned D = 0; D < Extents.size(); ++D) {
      Value *Extent = Extents[D];
      for (const Level &Around : Outer)
        if (Around.Value.Row.Coef == Linear::counter(D).Coef)
          Extent = B.min(Extent, B.index(Around.Size));
      Value *Factor = B.index(std::abs(L.Value.Row.Coef[D]));
      Span = B.add(Span, B.scale(B.CreateSub(Extent, B.index(1)), Factor));
    }
    return B.max(B.add(B.floorDivide(Span, Size), B.index(1)), B.index(0));
  }
  /// A product of counts, which saturates far from overflow.
  static Value *times(Builder &B, Value *X, Value *Y) {
    Value *Product =
        B.CreateIntrinsic(Intrinsic::umul_fix_sat, B.getInt64Ty(), {X, Y, B.getInt32(0)});
    return B.CreateBinaryIntrinsic(Intrinsic::umin, Product, B.index(int64_t(1) << 50));
  }

private:
  Builder &B;
  Values Extents;
};

} // namespace

/// Work is counted in this fraction of a cycle.
constexpr int64_t Ticks = 256;

/// The steps of \p Size in one run of the loop at \p Depth; by default, its iterations.
static Value *iterationsOf(Builder &B, const Box &Sizes, const Piece &P, unsigned Depth,
                           int64_t Size = 0) {
  const Level &L = P.Levels[Depth];
  Size = Size ? Size : L.Size;
  Value *Count = Sizes.stretches(L, Size, ArrayRef(P.Levels).take_front(Depth));
  for (const Level &Outer : ArrayRef(P.Levels).take_front(Depth))
    if (Outer.Value == L.Value)
      Count = B.min(Count, B.index(divideCeilSigned(Outer.Size, Size)));
  return Count;
}

/// The rows in memory that the first axis of \p Loop cuts, of those that one run of it writes.
static Value *countCutRows(Builder &B, const Box &Sizes, Pieces Loop) {
  const Piece &Main = deepestOf(Loop);
  Axis Along = axesOf(Loop).front();
  SmallPtrSet<const Array *, 4> Arrays;
  for (auto [P, Depth] : zip(Loop, Along.Depths))
    if (const Access &Write = *P.Source->Write;
        !Write.Target->IsVariable && Write.isAffine() && !Write.Subscripts.empty() &&
        Write.Subscripts.back().Row.Coef == P.Levels[Depth].Value.Row.Coef)
      Arrays.insert(Write.Target);
  Value *Rows = B.index(Arrays.size());
  ArrayRef<Subscript> Cell = Main.Source->Write->Subscripts;
  for (const Subscript &S : Cell.drop_back(!Cell.empty()))
    Rows = Box::times(
        B, Rows,
        Sizes.stretches({.Value = S}, 1, ArrayRef(Main.Levels).take_front(Main.threadDepth())));
  return Rows;
}

Value *countUsefulThreads(Builder &B, const Plan &P) {
  Value *Work = B.index(0), *Overhead = B.index(int64_t(WorkPerOverhead * ForkCycles * Ticks)),
        *Widest = B.index(1);
  for (Pieces Loop : sharedLoops(P.Text)) {
    const Piece &Main = deepestOf(Loop);
    unsigned Depth = Main.threadDepth();
    Box Sizes(B, *Main.Source);
    Value *Runs = B.index(1), *Width = B.index(1);
    for (unsigned Outer = 0; Outer < Depth; ++Outer)
      Runs = Box::times(B, Runs, iterationsOf(B, Sizes, Main, Outer));
    bool IsWavefront = Main.Levels[Depth].Threads == Sharing::Wavefront;
    if (IsWavefront)
      Width = B.min(iterationsOf(B, Sizes, Main, Depth, leastRowHeight(Loop, Depth)),
                    B.floorDivide(iterationsOf(B, Sizes, Main, Depth + 1), BlocksPerThread));
    else
      for (const Axis &Along : axesOf(Loop))
        Width = Box::times(B, Width,
                           Sizes.stretches(Main.Levels[Along.Depths[&Main - Loop.data()]],
                                           Along.Grain, ArrayRef(Main.Levels).take_front(Depth)));
    Value *Own = Box::times(B, Sizes.points(), B.index(int64_t(Main.PointCycles * Ticks) + 1));
    Work = B.add(Work, B.CreateSelect(B.CreateICmpSGT(Width, B.index(1)), Own, B.index(0)));
    Value *PerRun = B.index(int64_t(WorkPerOverhead * BarrierCycles * Ticks));
    // Work leaves out the misses that hide some of this cost, so it needs no margin.
    if (auto PerRow = int64_t(RowCutCycles * Ticks * Main.Share * Main.Source->fillOfBox());
        !IsWavefront)
      PerRun = B.add(PerRun, Box::times(B, countCutRows(B, Sizes, Loop), B.index(PerRow)));
    Overhead = B.add(Overhead, Box::times(B, Runs, PerRun));
    Widest = B.max(Widest, Width);
  }
  return B.min(B.CreateUDiv(Work, Overhead), Widest);
}

} // namespace weft
