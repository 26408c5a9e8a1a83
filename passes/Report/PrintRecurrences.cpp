#include "weft/Cost/Recurrences.h"
#include "weft/Report/Printers.h"
#include "weft/Support/SourceNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace weft {

static std::string operationName(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && Call->getIntrinsicID())
    return Intrinsic::getBaseName(Call->getIntrinsicID()).split('.').second.str();
  return Call ? "call to " + calleeName(*Call) : I.getOpcodeName();
}

static DebugLoc placeOf(const RecurrenceStep &Step) {
  const DebugLoc &Where = Step.Source->getDebugLoc();
  return Where && Where.getLine() != 0 ? userLocation(Where) : DebugLoc();
}

static const char *limitOf(const LoopRecurrence &R) {
  return R.isLatencyBound() ? "latency" : "throughput";
}

static bool mayBeWorse(const LoopRecurrence &R) {
  return R.Worst.CyclesPerIteration > R.Critical.CyclesPerIteration;
}

static void printCycle(raw_ostream &OS, StringRef Title, const Recurrence &Cycle) {
  OS << formatv("    {0}: {1:F2} cycles per iteration\n", Title, Cycle.CyclesPerIteration);
  for (const RecurrenceStep &Step : Cycle.Steps) {
    OS << "      " << operationName(*Step.Source);
    if (DebugLoc Where = placeOf(Step))
      OS << " at " << positionText(Where);
    OS << formatv(": latency {0:F0}", Step.Latency)
       << std::array{"", ", store-to-load", ", control dependence"}[Step.Link];
    if (Step.Iterations > 0)
      OS << ", from " << Step.Iterations << (Step.Iterations == 1 ? " iteration" : " iterations")
         << " back";
    OS << "\n";
  }
}

static json::Object toJson(const Recurrence &Cycle) {
  json::Array Steps;
  for (const RecurrenceStep &Step : Cycle.Steps)
    Steps.push_back(
        jsonAt(placeOf(Step), {{"operation", jsonText(operationName(*Step.Source))},
                               {"through", std::array{"register", "memory", "control"}[Step.Link]},
                               {"latency", Step.Latency},
                               {"iterations", Step.Iterations}}));
  return json::Object{{"cycles", Cycle.CyclesPerIteration}, {"steps", std::move(Steps)}};
}

void printRecurrences(raw_ostream &OS, const Function &F, ArrayRef<LoopRecurrence> Loops,
                      Format Form) {
  if (Form == Format::Json) {
    json::Array List;
    for (const LoopRecurrence &R : Loops)
      List.push_back(jsonAt(
          R.Loop->Where,
          {{"name", jsonText(R.Loop->Name)},
           {"cycles", R.cyclesPerIteration()},
           {"limit", limitOf(R)},
           {"throughput", R.Throughput},
           {"recurrence", toJson(R.Critical)},
           {"possible_recurrence", mayBeWorse(R) ? json::Value(toJson(R.Worst)) : nullptr}}));
    OS << json::Value(json::Object{{"function", jsonText(F.getName())}, {"loops", std::move(List)}})
       << "\n";
    return;
  }
  OS << "Recurrences in '" << F.getName() << "':\n" << (Loops.empty() ? "  no loops\n" : "");
  for (const LoopRecurrence &R : Loops) {
    OS << formatv("  loop {0} at {1}: {2:F2} cycles per iteration, bound by {3}\n", R.Loop->Name,
                  positionText(R.Loop->Where), R.cyclesPerIteration(), limitOf(R));
    OS << formatv("    throughput bound: {0:F2} cycles per iteration\n", R.Throughput);
    printCycle(OS, "critical cycle", R.Critical);
    if (mayBeWorse(R))
      printCycle(OS, "if possible dependences occur", R.Worst);
  }
}

} // namespace weft
