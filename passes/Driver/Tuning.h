// Puts the plans of a tuning file in the place of the planner's.
#ifndef WEFT_DRIVER_TUNING_H
#define WEFT_DRIVER_TUNING_H

#include "TuningFile.h"
#include "weft/Planner/Planner.h"

namespace weft {

/// The entries for one function. Without `-weft-tuning` it changes and reports nothing.
class Tuning {
public:
  explicit Tuning(const llvm::Function &F);

  /// The nest's entry if it has a legal one, and otherwise \p Planned.
  OrRefusal<Decision> revise(const StepContext &Context, OrRefusal<Decision> Planned, bool IsTrial);
  /// Warns of the entries that revise() has not met.
  void reportStale() const;

  /// Warns of the entries that name this module's source file, and a function that it lacks.
  /// Acts only for the module's first function, so that a function pass can call it.
  static void reportMissingFunctions(const llvm::Function &Current);

private:
  const llvm::Function &F;
  std::vector<const TuningEntry *> Entries;
  llvm::SmallPtrSet<const TuningEntry *, 4> Met;
};

} // namespace weft

#endif
