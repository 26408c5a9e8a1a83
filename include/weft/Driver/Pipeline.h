// Finds the nests of a function, and takes each through model, plan and emitter.
#ifndef WEFT_DRIVER_PIPELINE_H
#define WEFT_DRIVER_PIPELINE_H

#include "weft/Plan/Step.h"
#include "weft/Support/Options.h"
#include "llvm/IR/PassManager.h"

namespace weft {

/// The planner, or with \p Steps just those steps. Returns whether it changed \p F.
bool optimizeFunction(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses,
                      llvm::ArrayRef<Step> Steps);

/// Prints the plan that earlier passes gave each nest, or else the one that `weft` would.
void printPlans(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses, PlanFormat Format);

} // namespace weft

#endif
