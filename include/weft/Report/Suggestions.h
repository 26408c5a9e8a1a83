// The OpenMP directives that a user could paste, as analysis remarks.
#ifndef WEFT_REPORT_SUGGESTIONS_H
#define WEFT_REPORT_SUGGESTIONS_H

#include "llvm/IR/PassManager.h"

namespace weft {

/// Gives a remark for each parallel loop of \p F. Unless someone listens, it analyses nothing.
void suggestDirectives(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

} // namespace weft

#endif
