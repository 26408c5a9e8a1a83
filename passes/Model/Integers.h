// Integers and pointers as polynomials in loop counters and parameters.
//
// A polynomial equals its value modulo 2^bits, which wrapping arithmetic preserves. Widening or
// comparing needs more: that the polynomial lies in the type's range. Where no `nsw` or `nuw`
// flag proves it, the value carries that need until a branch or an address uses it.
#ifndef WEFT_MODEL_INTEGERS_H
#define WEFT_MODEL_INTEGERS_H

#include "weft/Model/Nest.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"
#include <set>

namespace weft {

/// Whether the equalities that hold throughout \p Domain make \p A and \p B the same.
bool areEqualIn(const Poly &A, const Poly &B, const isl::set &Domain);

struct RangeNeed {
  Poly Value;
  unsigned Bits;
  bool IsSigned;
  /// It comes from a widening that only sums and products have used, so the low bits do not need
  /// it.
  bool IsForHighBits = false;
  bool operator==(const RangeNeed &) const = default;
};

struct Integer {
  Poly Value;
  /// Value is exactly the signed, or the unsigned, reading of the bits.
  bool IsSigned = false, IsUnsigned = false;
  llvm::SmallVector<RangeNeed, 1> Needs = {};

  void addNeeds(const Integer &Other);
};

/// What one walk over the region learns for the next.
struct Lessons {
  /// Loads that cannot be read ahead of the nest.
  llvm::SmallPtrSet<const llvm::Value *, 4> Unhoistable;
  /// Header phis that are not induction variables after all.
  llvm::SmallPtrSet<const llvm::Value *, 4> Irregular;
  /// Steps of induction variables that inner loops advance.
  llvm::DenseMap<const llvm::Value *, Poly> Steps;
  llvm::DenseMap<const llvm::Loop *, unsigned> Periods;
  /// Fixed cells that hold pointers which the outermost loop swaps, as `std::vector::swap` does.
  std::set<Poly> SwappedCells;
  bool HasTriedSwaps = false;
  /// The run-time strides of all accesses. A `memcpy` whose length is a product has no model until
  /// it is split by one of them, so it cannot wait for RowLengths.
  std::set<Poly> Strides;
  llvm::SmallPtrSet<const llvm::Value *, 4> Deferred;
  /// For a flat loop's header, or a `memcpy`: the cells in a row of the grids that it runs through.
  llvm::DenseMap<const llvm::Value *, std::set<Poly>> RowLengths;
  /// Parameters that are assumed to be 1, since a condition is not affine otherwise.
  std::set<SymbolId> Units;
  /// Loops that slide with an outer counter, as from `x - r` to `x + r`, and are counted from it.
  llvm::DenseMap<const llvm::Loop *, Poly> Windows;
  bool IsLiteral = false;
  bool WalkAgain = false;
};

class Integers {
public:
  Integers(Nest &N, unsigned Dimensions, Lessons &Learned,
           const llvm::SmallPtrSetImpl<const llvm::BasicBlock *> &Inside,
           const llvm::LoopInfo &Loops, const llvm::DominatorTree &Dominators)
      : N(N), Dimensions(Dimensions), Learned(Learned), Inside(Inside), Loops(Loops),
        Dominators(Dominators) {}

  static bool isModelled(llvm::Type *T);
  Integer of(llvm::Value *V);
  /// \p V such that the polynomial is exactly its signed or unsigned reading.
  Integer exact(llvm::Value *V, bool IsSigned);
  Integer exact(Integer X, unsigned Bits, bool IsSigned);
  void define(llvm::Value *V, Integer X) { Known[V] = std::move(X); }
  void forget(llvm::Value *V) { Known.erase(V); }
  Integer opaque(llvm::Value *V);
  /// Starts the walk again with \p Parameter taken to be 1.
  void assumeUnit(SymbolId Parameter) {
    Learned.WalkAgain |= !Learned.IsLiteral && Learned.Units.insert(Parameter).second;
  }
  /// A symbol that may have any value.
  Poly unknown() { return Poly::symbol(addSymbol({Symbol::Opaque})); }
  Integer parameter(const Expr *Value, int64_t Divisor = 1);
  /// \p V as an expression that the guard can evaluate, or null.
  const Expr *invariantOf(llvm::Value *V);
  const Expr *indexOf(const Poly &Formula, llvm::Type *Type);
  /// Whether \p V, in \p L, comes from nothing but invariants and loads of fixed addresses.
  bool looksInvariant(llvm::Value *V, const llvm::Loop &L) const;

  bool has(const Poly &P, Symbol::KindType Kind) const;
  bool varies(SymbolId Id) const;
  Poly varyingPart(const Poly &P) const;
  bool isInvariant(const Poly &P) const { return P.isValid() && varyingPart(P).isZero(); }
  /// Whether isl can hold \p P, with coefficients small enough for the emitted arithmetic.
  bool isAffine(const Poly &P) const;
  /// \p P with any invariant part that isl cannot hold replaced by a new parameter.
  Poly withPlainInvariant(const Poly &P);
  /// \p P away from the edges of a grid, where nothing is clamped.
  Poly usual(Poly P) const;
  /// \p P over \p Divisor, with a new parameter for each coefficient that the guard must divide.
  std::optional<Poly> divideExactly(const Poly &P, int64_t Divisor);
  /// \p P in units of its counters' common step, for the distance between two pointers.
  std::optional<Poly> inStepsOfCounters(const Poly &P);
  /// Whether emitted code can evaluate \p P from counters and invariants.
  bool isIndex(const Poly &P) const {
    return P.isValid() && !has(P, Symbol::Derived) && !has(P, Symbol::Opaque);
  }
  isl::pw_aff toFunction(const Poly &Affine) const;
  /// \p Usual is what the function equals away from the edges, if the caller knows.
  Poly derived(const isl::pw_aff &Function, std::optional<Poly> Usual = std::nullopt);

  /// The values that can reach a phi, each with its iterations if the walk has passed the phi.
  using Arrivals = llvm::SmallVector<std::pair<llvm::Value *, isl::set>>;
  std::function<Arrivals(llvm::PHINode &)> LiveIncoming;
  /// Gives the set where a condition holds, if that is affine with no more assumptions.
  std::function<isl::set(llvm::Value *)> TruthOf;
  /// The loop that each counter counts.
  std::array<const llvm::Loop *, MaxDepth> Counted{};
  llvm::DenseMap<const llvm::Value *, const Expr *> HoistedAs;
  /// For a hoisted load, an earlier load of the same cell that the model uses in its place.
  llvm::DenseMap<const Expr *, const Expr *> StandIns;
  /// Gives the end of a row, loaded from a table, as its start plus a length that all rows share.
  std::function<std::optional<Integer>(llvm::LoadInst &)> RowEndOf;
  /// What each of the swapped cells holds at this point of the walk, once it is known.
  std::map<Poly, Poly> Contents;
  std::map<std::pair<Poly, llvm::Type *>, const Expr *> EarlierLoads;
  std::map<SymbolId, llvm::Value *> OpaqueValues;
  /// For a Derived symbol that clamps or wraps a sum, the sum.
  std::map<SymbolId, Poly> UsualValues;

private:
  std::optional<Poly> divisorOf(llvm::Value *V);
  std::optional<Integer> evaluate(llvm::Value *V);
  std::optional<Integer> evaluateArithmetic(llvm::Operator &Op, unsigned Bits);
  std::optional<Integer> evaluateMask(llvm::Value *V, const llvm::APInt &Mask);
  std::optional<Integer> evaluateShift(llvm::Operator &Op, unsigned Bits, unsigned Amount);
  std::optional<Integer> evaluateDivision(Integer X, int64_t Divisor, bool Truncates,
                                          bool WantsRemainder);
  std::optional<Integer> evaluateWrap(Integer X, const Integer &Size);
  std::optional<Integer> evaluateAddress(llvm::GEPOperator &GEP);
  std::optional<Integer> evaluateExtremum(llvm::MinMaxIntrinsic &Call);
  std::optional<Integer> evaluateMagnitude(llvm::Value *V);
  std::optional<Integer> evaluateSelect(llvm::SelectInst &Select);
  std::optional<Integer> evaluatePhi(llvm::PHINode &Phi);
  std::optional<Integer> evaluateMerge(const Arrivals &Paths);
  std::optional<Integer> evaluateEarlierMerge(llvm::PHINode &Phi);
  std::optional<Integer> evaluateOuterCounter(llvm::PHINode &Phi);
  const Expr *hoist(llvm::LoadInst &Load);
  bool isInside(const llvm::Value *V) const;
  SymbolId addSymbol(Symbol S);

  Nest &N;
  unsigned Dimensions;
  Lessons &Learned;
  const llvm::SmallPtrSetImpl<const llvm::BasicBlock *> &Inside;
  const llvm::LoopInfo &Loops;
  const llvm::DominatorTree &Dominators;
  llvm::DenseMap<const llvm::Value *, Integer> Known;
  llvm::SmallPtrSet<const llvm::Value *, 16> InProgress;
};

} // namespace weft

#endif
