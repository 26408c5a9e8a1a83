// Branch conditions and loop exits as sets of iterations.
#ifndef WEFT_MODEL_CONDITIONS_H
#define WEFT_MODEL_CONDITIONS_H

#include "Assumptions.h"

namespace weft {

/// The iterations in which a condition may be true, and may be false.
struct Truth {
  isl::set IfTrue, IfFalse;
  /// The two sets do not meet: no data decides.
  bool IsAffine = false;

  Truth negated() const { return {IfFalse, IfTrue, IsAffine}; }
};

/// A loop goes on while Slack is at least zero. Each iteration lowers Slack by Step.
struct ExitTest {
  Integer Slack;
  int64_t Step = 0;
  /// The source stops only at equality, so Slack must reach -Step exactly.
  bool IsEquality = false;
};

class Conditions {
public:
  Conditions(Nest &N, unsigned Dimensions, Integers &Ints, Assumptions &Assumed)
      : N(N), Dimensions(Dimensions), Ints(Ints), Assumed(Assumed) {}

  /// \p Condition where it is evaluated, in \p Domain.
  Truth of(llvm::Value *Condition, const isl::set &Domain, unsigned Nesting = 0);
  Truth equals(llvm::Value *A, llvm::Value *B, const isl::set &Domain);
  /// Has the guard check that a comparison of products, as in `.at(i * n + j)`, is \p Wanted
  /// throughout \p Domain.
  bool assume(llvm::Value *Condition, bool Wanted, const isl::set &Domain);
  /// Reads "the loop with \p Counter goes on while \p Condition is \p Wanted".
  bool findExitTests(llvm::Value *Condition, bool Wanted, SymbolId Counter,
                     std::vector<ExitTest> &Tests);
  isl::set whereNonNegative(const Poly &Affine) const;

private:
  /// A - B, such that its sign decides the comparison. It need not be affine.
  std::optional<Integer> difference(llvm::CmpInst::Predicate Predicate, llvm::Value *A,
                                    llvm::Value *B);
  std::optional<isl::set> compare(llvm::CmpInst::Predicate Predicate, llvm::Value *A,
                                  llvm::Value *B, const isl::set &Domain);
  Truth fromSet(const std::optional<isl::set> &IfTrue) const;

  Nest &N;
  unsigned Dimensions;
  Integers &Ints;
  Assumptions &Assumed;
};

} // namespace weft

#endif
