// An IRBuilder that also knows the nest's polynomials, sets and invariant expressions.
#ifndef WEFT_CODEGEN_BUILDER_H
#define WEFT_CODEGEN_BUILDER_H

#include "weft/Model/Fold.h"
#include "llvm/IR/IRBuilder.h"

namespace weft {

using Values = llvm::SmallVector<llvm::Value *, MaxDepth>;
using Emit = llvm::function_ref<void()>;

/// Both ends are included.
struct Range {
  llvm::Value *Least, *Most;
};

class Builder : public llvm::IRBuilder<> {
public:
  /// Fills the empty function \p F. It may use the values of the nest's own function freely.
  Builder(const Nest &N, llvm::Function &F);

  const Nest &N;
  /// Something could not be emitted, so the function must be dropped.
  bool HasFailed = false;
  /// The loaded value of each Expr::Hoisted.
  llvm::DenseMap<const Expr *, llvm::Value *> Hoisted;

  /// From now on invariants are computed at the start of the function, not where first needed.
  void computeInvariantsAtEntry();
  /// Emits \p Body into the empty function \p Part. Invariants are still computed in this one.
  void fill(llvm::Function &Part, Emit Body);
  /// Whether the hoisted loads that \p E needs have been emitted.
  bool isAvailable(const Expr *E) const;
  llvm::Value *invariant(const Expr *E);
  /// The operation \p E on scalar or vector \p Operands.
  llvm::Value *apply(const Expr &E, llvm::ArrayRef<llvm::Value *> Operands);

  llvm::Value *combine(const Fold &Kind, llvm::Value *Old, llvm::Value *New);

  /// Symbols past the nest's own hold the values of emitted loops.
  SymbolId extraSymbol(unsigned Index) const { return N.Symbols.size() + Index; }
  void bind(SymbolId Id, llvm::Value *V) { Symbols[Id] = V; }
  llvm::Value *symbol(SymbolId Id);
  /// \p P as a 64-bit integer, or as \p Type. Counters may be vectors.
  llvm::Value *evaluate(const Poly &P, llvm::ArrayRef<llvm::Value *> Counters = {},
                        llvm::Type *Type = nullptr);
  llvm::Value *evaluate(const isl::ast_expr &E);
  llvm::Value *holds(const isl::set &Parameters);
  /// The range of a one-dimensional set, widened if it has gaps; empty if Least > Most.
  Range rangeOf(const isl::set &Line);
  /// The same, with no test of what is \p Known of the parameters.
  Range rangeOf(const isl::set &Line, const isl::set &Known);
  /// The exact least value of a one-dimensional set; any value if it is empty.
  llvm::Value *leastOf(const isl::set &Line);
  /// The number of values that counter \p D of \p S takes, if the statement runs at all.
  llvm::Value *extentOf(const Statement &S, unsigned D);
  /// Narrows \p R to the values x for which `Factor * x + Rest >= 0`.
  void narrow(Range &R, int64_t Factor, llvm::Value *Rest);

  llvm::Value *countOf(Range R) { return add(CreateSub(R.Most, R.Least), index(1)); }
  llvm::Value *index(int64_t Constant) { return getInt64(Constant); }
  llvm::Value *add(llvm::Value *A, llvm::Value *B);
  llvm::Value *scale(llvm::Value *A, llvm::Value *B);
  llvm::Value *min(llvm::Value *A, llvm::Value *B);
  llvm::Value *max(llvm::Value *A, llvm::Value *B);
  llvm::Value *floorDivide(llvm::Value *A, int64_t Divisor);
  llvm::Value *offset(llvm::Value *Pointer, llvm::Value *Bytes);
  llvm::Value *splat(llvm::Value *V, unsigned Lanes);
  llvm::AllocaInst *stackSlot(llvm::Type *Type);
  llvm::Value *errnoAddress();
  /// The value of \p Calls, with errno put back as it was before them.
  llvm::Value *keepingErrno(llvm::function_ref<llvm::Value *()> Calls);

  llvm::BasicBlock *newBlock(const llvm::Twine &Name);
  void ifThen(llvm::Value *Condition, Emit Then, Emit Else = nullptr);
  /// \p Then's value where \p Condition holds or is null, and zero elsewhere.
  llvm::Value *valueIf(llvm::Value *Condition, llvm::function_ref<llvm::Value *()> Then);
  /// With \p IsFinal, later passes neither vectorize nor unroll the loop.
  void forEach(Range R, int64_t Step, bool IsFinal, llvm::function_ref<void(llvm::Value *)> Body);
  /// The same, for a range that is known not to be empty.
  void repeat(Range R, int64_t Step, bool IsFinal, llvm::function_ref<void(llvm::Value *)> Body);
  void markFinal(llvm::Instruction *Latch, bool IsFinal);

  /// Gives what follows the position of \p Where, as if inlined into the new function.
  void locate(const llvm::DebugLoc &Where);
  /// The value of each loop of an isl syntax tree.
  llvm::DenseMap<isl_id *, llvm::Value *> Iterators;

private:
  llvm::Function *F;
  llvm::Instruction *EntryEnd = nullptr;
  llvm::DenseMap<const Expr *, llvm::Value *> Invariants;
  llvm::DenseMap<SymbolId, llvm::Value *> Symbols;
  llvm::DenseMap<const llvm::MDNode *, llvm::MDNode *> InlinedAt;
};

} // namespace weft

#endif
