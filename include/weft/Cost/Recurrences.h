// What limits an innermost loop as it stands in the IR: a cycle of dependences, or throughput.
#ifndef WEFT_COST_RECURRENCES_H
#define WEFT_COST_RECURRENCES_H

#include "weft/Analysis/NestAnalysis.h"
#include "weft/Support/Machine.h"

namespace weft {

/// One instruction of a cycle, and how it depends on the one before it.
struct RecurrenceStep {
  enum LinkType : uint8_t { Register, Memory, Control };
  const llvm::Instruction *Source;
  LinkType Link;
  double Latency;
  /// How many iterations earlier the one before it ran.
  int64_t Iterations;
};

struct Recurrence {
  /// Empty if the loop has no cycle.
  std::vector<RecurrenceStep> Steps;
  double CyclesPerIteration = 0;
};

struct LoopRecurrence {
  const LoopVerdict *Loop;
  Recurrence Critical;
  /// The critical cycle if every possible dependence occurs, at the shortest distance.
  Recurrence Worst;
  /// The cycles that one iteration takes if nothing waits.
  double Throughput = 0;

  bool isLatencyBound() const { return Critical.CyclesPerIteration > Throughput; }
  double cyclesPerIteration() const { return std::max(Critical.CyclesPerIteration, Throughput); }
};

/// One for each innermost loop of \p F, in source order.
std::vector<LoopRecurrence> findRecurrences(llvm::Function &F, NestInfo &Info, const Machine &Core);

} // namespace weft

#endif
