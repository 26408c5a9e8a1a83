// The GCD test and Banerjee's bounds test, which can prove two accesses independent without isl.
//
// Both look at one subscript at a time: the two accesses meet only if `a.i - b.j + c = 0` has a
// solution, where i and j are their iterations. The GCD test asks for one in whole numbers, and
// ignores the bounds; Banerjee's asks for one in real numbers, within the bounds.
#ifndef WEFT_ANALYSIS_SUBSCRIPTTESTS_H
#define WEFT_ANALYSIS_SUBSCRIPTTESTS_H

#include "weft/Analysis/Dependences.h"

namespace weft {

/// Constant bounds of each statement's counters, found when first needed.
class CounterRanges {
public:
  explicit CounterRanges(const Nest &N) : N(N), Known(N.Statements.size()) {}

  struct Range {
    std::optional<int64_t> Least, Most;
  };
  Range of(const Statement &S, unsigned Depth);

private:
  const Nest &N;
  std::vector<std::array<std::optional<Range>, MaxDepth>> Known;
};

/// Each question is about the dependence from A to B that the loop at `Depth` carries, or the
/// loop-independent one if that is the statements' common depth.
class SubscriptTests {
public:
  SubscriptTests(const Statement &From, const Access &A, const Statement &To, const Access &B,
                 CounterRanges &Ranges);

  /// If this fails, it also fails at every greater depth.
  bool passesGcd(unsigned Depth) const;
  bool passesBanerjee(unsigned Depth) const;
  /// The directions that the tests up to \p LastTest leave open.
  std::vector<Distance> directions(unsigned Depth, DependenceTest LastTest) const;

private:
  enum class Sign : uint8_t { Any, Forward, Zero, Backward };
  using Signs = std::array<Sign, MaxDepth>;
  struct Equation {
    Linear Source, Sink;
    /// The terms in parameters, which may have any value.
    Poly Symbolic;
  };

  Signs carriedAt(unsigned Depth) const;
  bool isDivisible(const Equation &E, const Signs &Vector) const;
  bool isWithinBounds(const Equation &E, const Signs &Vector) const;
  /// Whether some choice for the open entries of \p Vector passes both tests.
  bool canRefine(Signs Vector) const;

  const Statement &From, &To;
  CounterRanges &Ranges;
  unsigned Common;
  llvm::SmallVector<Equation, 3> Equations;
};

} // namespace weft

#endif
