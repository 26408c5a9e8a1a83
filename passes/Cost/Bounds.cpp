// A cycle is worse than the best so far if it has positive weight once each iteration that it spans
// is charged at the best one's rate. Bellman and Ford's relaxation finds such a cycle.
#include "weft/Cost/Bounds.h"

using namespace llvm;

namespace weft {

constexpr unsigned None = ~0U;
constexpr double Tolerance = 1e-6;

/// Follows each operation's longest incoming wait backward, until one comes round.
static CriticalCycle findCycleAmong(ArrayRef<unsigned> Longest, ArrayRef<Wait> Waits) {
  std::vector<unsigned> FirstWalk(Longest.size(), None);
  for (unsigned Walk = 0; Walk < Longest.size(); ++Walk) {
    unsigned At = Walk;
    for (; FirstWalk[At] == None && Longest[At] != None; At = Waits[Longest[At]].From)
      FirstWalk[At] = Walk;
    if (FirstWalk[At] != Walk)
      continue;
    CriticalCycle Cycle{.Iterations = 0};
    for (unsigned Step = At; Cycle.Waits.empty() || Step != At; Step = Waits[Longest[Step]].From) {
      Cycle.Waits.push_back(Longest[Step]);
      Cycle.Latency += Waits[Longest[Step]].Latency;
      Cycle.Iterations += Waits[Longest[Step]].Iterations;
    }
    std::ranges::reverse(Cycle.Waits);
    return Cycle;
  }
  return {};
}

static CriticalCycle findCycleAbove(double Rate, unsigned Operations, ArrayRef<Wait> Waits) {
  std::vector<double> Ready(Operations);
  std::vector<unsigned> Longest(Operations, None);
  for (unsigned Pass = 0; Pass <= Operations; ++Pass) {
    bool Changed = false;
    for (auto [Index, W] : enumerate(Waits))
      if (double Time = Ready[W.From] + W.Latency - Rate * double(W.Iterations);
          Time > Ready[W.To] + Tolerance) {
        Ready[W.To] = Time;
        Longest[W.To] = Index;
        Changed = true;
      }
    if (!Changed)
      break;
    if (CriticalCycle Cycle = findCycleAmong(Longest, Waits); !Cycle.Waits.empty())
      return Cycle;
  }
  return {};
}

CriticalCycle findCriticalCycle(unsigned Operations, ArrayRef<Wait> Waits) {
  for (CriticalCycle Best;;) {
    CriticalCycle Next = findCycleAbove(Best.cyclesPerIteration(), Operations, Waits);
    if (Next.cyclesPerIteration() <= Best.cyclesPerIteration())
      return Best;
    Best = std::move(Next);
  }
}

} // namespace weft
