// Reductions: which updates may be reordered, and how their partial results combine.
#ifndef WEFT_MODEL_FOLD_H
#define WEFT_MODEL_FOLD_H

#include "weft/Model/Nest.h"

namespace weft {

/// An update `x = x op y` that threads or vector lanes can do on partial results of their own.
struct Fold {
  /// One of these says what `op` is. A comparison means `y < x ? y : x` or the like.
  /// \{
  unsigned Opcode = 0;
  llvm::Intrinsic::ID Intrinsic = llvm::Intrinsic::not_intrinsic;
  llvm::CmpInst::Predicate Comparison = llvm::CmpInst::BAD_FCMP_PREDICATE;
  /// \}
  llvm::Constant *Identity = nullptr;

  bool isComparison() const { return Comparison != llvm::CmpInst::BAD_FCMP_PREDICATE; }
  bool operator==(const Fold &) const = default;
};
std::optional<Fold> foldOf(const Statement &S);

/// The value for Statement::Reduction.
const Expr *findReduction(const Statement &S);

} // namespace weft

#endif
