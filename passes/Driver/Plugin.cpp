// Registers every pass. `clang -fpass-plugin=Weft.so` runs the planner; `opt` can run any of them.
#include "AnalysisPasses.h"
#include "Directives.h"
#include "weft/Driver/Pipeline.h"
#include "weft/Support/Compatibility.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace weft {
namespace {

/// The planner, or one step.
struct WeftPass : PassInfoMixin<WeftPass> {
  std::vector<Step> Steps;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) const {
    return optimizeFunction(F, Analyses, Steps) ? PreservedAnalyses::none()
                                                : PreservedAnalyses::all();
  }
  /// It leaves optnone functions alone itself, with a remark.
  static bool isRequired() { return true; }
};

struct WeftPlanPrinterPass : PassInfoMixin<WeftPlanPrinterPass> {
  PlanFormat Format;

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) const {
    printPlans(F, Analyses, Format);
    return PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

/// Runs before inlining.
struct WeftAnnotationsPass : PassInfoMixin<WeftAnnotationsPass> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    return markLoopsOff(F, Analyses) ? PreservedAnalyses::allInSet<CFGAnalyses>()
                                     : PreservedAnalyses::all();
  }
};

} // namespace

static bool parseFunctionPass(StringRef Text, FunctionPassManager &Passes,
                              ArrayRef<PassBuilder::PipelineElement>) {
  // The callback can only say "not mine", which would hide what is wrong with the parameters.
  ExitOnError Check("error: ");
  if (Text == "weft")
    Passes.addPass(WeftPass());
  else if (Text.starts_with("weft-") && findStepKind(Text.split('<').first))
    Passes.addPass(WeftPass{{}, Check(parseSteps(Text))});
  else if (Text == "print<weft-plan>")
    Passes.addPass(WeftPlanPrinterPass{{}, PlanFormat::Text});
  else if (Text == "print<weft-plan;json>")
    Passes.addPass(WeftPlanPrinterPass{{}, PlanFormat::Json});
  else
    return false;
  return true;
}

/// Lets the passes stand beside module passes, as in `default<O1>,weft-tile`.
static bool parseModulePass(StringRef Text, ModulePassManager &Passes,
                            ArrayRef<PassBuilder::PipelineElement> Inner) {
  FunctionPassManager ForFunctions;
  if (!parseFunctionPass(Text, ForFunctions, Inner))
    return false;
  Passes.addPass(createModuleToFunctionPassAdaptor(std::move(ForFunctions)));
  return true;
}

static Error checkStepsOption() {
  auto Known = map_to_vector(stepKinds(), stepName);
  for (const std::string &Name : Options::fromCommandLine().Steps)
    if (!is_contained(Known, Name))
      return createStringError(inconvertibleErrorCode(), "-weft-steps: unknown step '" + Name +
                                                             "'; the steps are " +
                                                             join(Known, ", "));
  return Error::success();
}

static void registerPasses(PassBuilder &Builder) {
  ExitOnError("error: ")(checkStepsOption());
  Builder.registerPipelineParsingCallback(parseFunctionPass);
  Builder.registerPipelineParsingCallback(parseModulePass);
  Builder.registerPipelineStartEPCallback([](ModulePassManager &Passes, OptimizationLevel Level) {
    if (Level.getSpeedupLevel() > 0)
      Passes.addPass(createModuleToFunctionPassAdaptor(WeftAnnotationsPass()));
  });
  registerAnalysisPasses(Builder);
  // Everything is inlined by now, and neither kind of LTO has yet linked.
  Builder.registerOptimizerEarlyEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
        if (Level.getSpeedupLevel() > 0)
          Passes.addPass(createModuleToFunctionPassAdaptor(WeftPass()));
      });
}

} // namespace weft

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Weft", WEFT_VERSION, weft::registerPasses};
}
