// Registers every pass. `clang -fpass-plugin=Weft.so` runs the planner; `opt` can run any of them.
#include "weft/Driver/Pipeline.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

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
};

} // namespace

static bool parsePass(StringRef Text, FunctionPassManager &Passes,
                      ArrayRef<PassBuilder::PipelineElement>) {
  if (Text == "weft") {
    Passes.addPass(WeftPass());
    return true;
  }
  if (!Text.starts_with("weft-") || !findStepKind(Text.split('<').first))
    return false;
  // The callback can only say "not mine", which would hide what is wrong with the parameters.
  ExitOnError Check("error: ");
  Passes.addPass(WeftPass{{}, Check(parseSteps(Text))});
  return true;
}

static void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(parsePass);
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
