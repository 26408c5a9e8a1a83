// The two limits on a loop's speed in the core: its busiest unit, and its longest cycle.
// The cost model and print<weft-recurrences> both take them from here.
#ifndef WEFT_COST_BOUNDS_H
#define WEFT_COST_BOUNDS_H

#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace weft {

constexpr double LoadsPerCycle = 2, ShufflesPerCycle = 1.5, InstructionsPerCycle = 4.5;
constexpr double LoadLatency = 5;
/// A load of what a masked store wrote waits until that has reached the cache.
constexpr double MaskedForwarding = 40;

struct Work {
  double Arithmetic = 0, Loads = 0, Stores = 0, Shuffles = 0, Instructions = 0, Latency = 0;

  void operator+=(const Work &Other) {
    Arithmetic += Other.Arithmetic;
    Loads += Other.Loads;
    Stores += Other.Stores;
    Shuffles += Other.Shuffles;
    Instructions += Other.Instructions;
  }
  double cycles() const {
    return std::max({Arithmetic + 0.25 * Shuffles, Loads / LoadsPerCycle, Stores,
                     Shuffles / ShufflesPerCycle, Instructions / InstructionsPerCycle});
  }
};

/// The operation To finishes at least Latency cycles after From did, Iterations earlier.
struct Wait {
  unsigned From, To;
  double Latency;
  int64_t Iterations = 0;
};

struct CriticalCycle {
  /// Places in the list of waits, in order around the cycle; empty if there is no cycle.
  std::vector<unsigned> Waits;
  double Latency = 0;
  int64_t Iterations = 1;

  double cyclesPerIteration() const { return Latency / double(Iterations); }
};

/// The cycle with the most latency for each iteration that it spans. A wait within one iteration
/// must lead to a later operation. It is fastest if the waits are in the order of their ends.
CriticalCycle findCriticalCycle(unsigned Operations, llvm::ArrayRef<Wait> Waits);

} // namespace weft

#endif
