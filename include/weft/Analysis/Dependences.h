// The pairs of accesses in a nest whose order matters.
#ifndef WEFT_ANALYSIS_DEPENDENCES_H
#define WEFT_ANALYSIS_DEPENDENCES_H

#include "weft/Model/Nest.h"
#include "weft/Support/Refusal.h"

namespace weft {

enum class DependenceKind : uint8_t { Flow, Anti, Output, Input };

/// The cascade, cheapest first. Only the last can prove that a dependence exists.
enum class DependenceTest : uint8_t { Gcd, Banerjee, Isl };

struct DependenceOptions {
  /// Where the cascade stops. Before isl, a Dependence is only possible and has no Pairs.
  DependenceTest LastTest = DependenceTest::Isl;
  /// Two reads of one cell count too.
  bool WithInput = false;

  auto operator<=>(const DependenceOptions &) const = default;
};

/// How far a dependence goes along one loop, in the order that the loop runs.
struct Distance {
  /// The signs that it may have: `<`, `=` and `>`.
  bool Forward = true, Zero = true, Backward = true;
  std::optional<int64_t> Constant = {};

  static Distance of(int64_t Value) { return {Value > 0, Value == 0, Value < 0, Value}; }
  /// One of `<`, `=`, `>`, `<=`, `>=`, `<>` and `*`.
  std::string direction() const;
};

/// Instances of two accesses that touch one cell, where one loop, or none, tells them apart.
struct Dependence {
  DependenceKind Kind;
  const Statement *From, *To;
  const Access *FromAccess, *ToAccess;
  /// The depth of the loop that carries it; the statements' common depth if none does.
  unsigned Depth;
  /// { [iteration of From] -> [iteration of To] }
  isl::map Pairs;
  /// It joins two updates of a reduction, which may run in either order.
  bool IsReduction = false;
  /// An earlier dependence orders the same pairs at least as strictly.
  bool IsRedundant = false;
};

class Dependences {
public:
  /// Told of each ordered pair of accesses that has no dependence, and of the test that proved it.
  using Cleared = llvm::function_ref<void(const Access &, const Access &, DependenceTest)>;
  static OrRefusal<Dependences> compute(Nest &N, const DependenceOptions &Opts = {},
                                        Cleared OnCleared = nullptr);

  llvm::ArrayRef<Dependence> all() const { return List; }
  /// Those from one statement to another.
  llvm::ArrayRef<Dependence> between(const Statement &From, const Statement &To) const;

private:
  /// Sorted by From, then To.
  std::vector<Dependence> List;
};

DependenceKind kindOf(bool FromWrites, bool ToWrites);
const char *nameOf(DependenceKind Kind);
const char *nameOf(DependenceTest Test);

/// One entry for each loop around both statements.
std::vector<Distance> distancesOf(const Dependence &D);

/// "the flow dependence on 'a' from 3:5 to 3:17, at distance (1, -1)"
std::string describe(const Nest &N, const Dependence &D);

} // namespace weft

#endif
