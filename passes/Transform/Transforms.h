// One function for each step; applyStep picks among them. Each file opens with its rule.
#ifndef WEFT_TRANSFORM_TRANSFORMS_H
#define WEFT_TRANSFORM_TRANSFORMS_H

#include "weft/Transform/Steps.h"

namespace weft {

/// A step's loops, found in the plan.
struct Target {
  Plan &Whole;
  const Step &Request;
  const StepContext &Context;
  const Piece &Through;
  /// The depth of each of Request.Loops around Through.
  llvm::SmallVector<unsigned, MaxDepth> Depths;

  LoopRange loopAt(unsigned Depth) const { return loopAround(Whole, Through, Depth); }
  LoopRange loop() const { return loopAt(Depths.front()); }
};

MaybeRefusal distribute(const Target &T);
MaybeRefusal fuse(const Target &T);
MaybeRefusal align(const Target &T);
MaybeRefusal interchange(const Target &T);
MaybeRefusal skew(const Target &T);
MaybeRefusal tile(const Target &T);
MaybeRefusal split(const Target &T);
MaybeRefusal unrollJam(const Target &T);
MaybeRefusal vectorize(const Target &T);
MaybeRefusal scalarReplace(const Target &T);
MaybeRefusal arrayCopy(const Target &T);
MaybeRefusal parallelize(const Target &T);
/// A dependence that the threads of the shared loop \p Text would break, or null. It also records
/// the arrays that they need for themselves.
const Dependence *findRace(llvm::MutableArrayRef<Piece> Text, const StepContext &Context);

inline Refusal shapeRefusal(const llvm::Twine &Message) { return {"Shape", Message.str()}; }

inline Affine skewed(const Affine &Value, const Affine &By, int64_t Factor) {
  return {Value.Row.plus(By.Row, Factor), Value.Symbolic + By.Symbolic * Factor};
}

/// Refuses if a register tile or a copy has already fixed the loops from \p Loop inward.
MaybeRefusal checkUnfixed(const LoopRange &Loop, unsigned Innermost);
/// Separates what lies between the loops at \p Outer and \p Inner from the inner one, so that the
/// two are perfectly nested. Returns the outer loop of that nest.
OrRefusal<LoopRange> isolate(const Target &T, unsigned Outer, unsigned Inner);
/// Puts the pieces in the order of \p Groups, with a separate loop at \p Depth for each group.
void regroup(llvm::MutableArrayRef<Piece> Text, unsigned Depth,
             llvm::ArrayRef<std::vector<unsigned>> Groups);
/// Removes loops from \p Depth inward that can only run once.
void dropSingleIterations(llvm::MutableArrayRef<Piece> Text, unsigned Depth);
/// Adds a tile loop of \p Size for the loop at \p Depth, at depth \p Position, around \p Text.
MaybeRefusal insertTileLoop(llvm::MutableArrayRef<Piece> Text, unsigned Depth, int64_t Size,
                            unsigned Position);

} // namespace weft

#endif
