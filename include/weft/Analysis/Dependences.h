// The pairs of accesses in a nest whose order matters.
#ifndef WEFT_ANALYSIS_DEPENDENCES_H
#define WEFT_ANALYSIS_DEPENDENCES_H

#include "weft/Model/Nest.h"
#include "weft/Support/Refusal.h"

namespace weft {

enum class DependenceKind : uint8_t { Flow, Anti, Output, Input };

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
  static OrRefusal<Dependences> compute(Nest &N);

  llvm::ArrayRef<Dependence> all() const { return List; }
  /// Those from one statement to another.
  llvm::ArrayRef<Dependence> between(const Statement &From, const Statement &To) const;

private:
  /// Sorted by From, then To.
  std::vector<Dependence> List;
};

/// "the flow dependence on 'a' from 3:5 to 3:17, at distance (1, -1)"
std::string describe(const Nest &N, const Dependence &D);

} // namespace weft

#endif
