// Finds the nests of a function, and takes each through model, plan and emitter.
#ifndef WEFT_DRIVER_PIPELINE_H
#define WEFT_DRIVER_PIPELINE_H

#include "weft/Plan/Step.h"
#include "llvm/IR/PassManager.h"

namespace weft {

/// The planner, or with \p Steps just those steps. Returns whether it changed \p F.
bool optimizeFunction(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses,
                      llvm::ArrayRef<Step> Steps);

} // namespace weft

#endif
