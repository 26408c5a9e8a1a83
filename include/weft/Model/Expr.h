// The pure expressions that statements evaluate.
#ifndef WEFT_MODEL_EXPR_H
#define WEFT_MODEL_EXPR_H

#include "weft/Support/Poly.h"
#include "llvm/IR/Instruction.h"
#include <deque>
#include <map>

namespace weft {

struct Access;

/// A node of a graph in which equal expressions are one node.
struct Expr {
  enum KindType : uint8_t {
    External, ///< `Source`: a constant, or a value defined before the nest.
    Op,       ///< What the instruction `Source` computes, from `Operands`.
    Select,   ///< Operands[0] ? Operands[1] : Operands[2]
    Index,    ///< `Formula`, wrapped to the type.
    Load,     ///< The cell that `Read` names.
    Hoisted,  ///< The cell at the fixed address `Formula`, read once by the guard.
    Pending,  ///< Trace value number `Tag`; never in a finished Nest.
  };

  KindType Kind = External;
  llvm::Type *Type = nullptr;
  llvm::Value *Source = nullptr;
  llvm::SmallVector<const Expr *, 3> Operands = {};
  /// A load, or an operation that can trap or set errno, runs only where this is true.
  const Expr *Guard = nullptr;
  Poly Formula = {};
  const Access *Read = nullptr;
  unsigned Tag = 0;
  /// Whether the value is the same throughout the nest.
  bool IsInvariant = false;
  unsigned Id = 0;

  llvm::Instruction &instruction() const { return *llvm::cast<llvm::Instruction>(Source); }
};

class ExprPool {
public:
  /// The one node that equals \p Node.
  const Expr *get(Expr Node);
  const Expr *external(llvm::Value *V);
  const Expr *load(const Access &Read, const Expr *Guard = nullptr);
  const Expr *select(const Expr *Condition, const Expr *IfTrue, const Expr *IfFalse);
  /// Compares two integers, as the cases of a switch do without an instruction of their own.
  const Expr *equality(const Expr *A, const Expr *B);

  /// Conditions, where null means true. Unlike `and` and `or`, these ignore a poison second
  /// operand when the first decides.
  const Expr *both(const Expr *A, const Expr *B);
  const Expr *either(const Expr *A, const Expr *B);
  const Expr *negation(const Expr *A);

  /// Rebuilds \p Root with each node for which \p Replace gives another.
  const Expr *rewrite(const Expr *Root, llvm::function_ref<const Expr *(const Expr *)> Replace);

private:
  const Expr *truth(const Expr *Like, bool Value);

  using Key = std::tuple<int, llvm::Type *, llvm::Value *, llvm::SmallVector<const Expr *, 3>,
                         const Expr *, Poly, const Access *, unsigned>;
  std::map<Key, const Expr *> Known;
  std::deque<Expr> Nodes;
  /// For each type, a comparison that is in no function.
  std::map<llvm::Type *, llvm::unique_value> Equalities;
};

/// Visits each node under \p Roots once, guards and computed addresses included, operands first.
void forEachNode(llvm::ArrayRef<const Expr *> Roots, llvm::function_ref<void(const Expr &)> Visit);

/// Whether both are the same integer minimum or maximum; either may be null.
bool areSameExtremum(const Expr *A, const Expr *B);

/// Whether \p I must not run where the original program skips it.
bool needsGuard(const llvm::Instruction &I);

} // namespace weft

#endif
