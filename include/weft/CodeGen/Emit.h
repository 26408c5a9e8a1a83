// The only part of Weft that changes IR.
//
//   if (sizes are large enough && name.weft(...))   // the guard, then the new loops
//     ;
//   else
//     the original nest
//
// The new loops go in a function of their own, so the original's registers and stack stay as they
// were, and a nest that cannot be finished is dropped without a trace. If there is a small version,
// name.weft only chooses between name.weft.small and name.weft.large.
#ifndef WEFT_CODEGEN_EMIT_H
#define WEFT_CODEGEN_EMIT_H

#include "weft/Plan/Version.h"
#include "weft/Support/Machine.h"
#include "weft/Support/Refusal.h"

namespace weft {

/// The attribute of the functions that Weft makes.
constexpr llvm::StringLiteral GeneratedAttribute = "weft-generated";

/// Returns the new function. The nest's loops and dominator tree are out of date afterwards.
OrRefusal<llvm::Function *> emitPlan(const Nest &N, const Decision &Decided, const Machine &Core,
                                     const Options &Opts);

/// \p Generated, and the functions of Weft's that it leads to.
llvm::SmallVector<llvm::Function *, 3> partsOf(llvm::Function &Generated);

/// Undoes emitPlan, so that the original nest always runs.
void withdraw(llvm::Function &Generated);

} // namespace weft

#endif
