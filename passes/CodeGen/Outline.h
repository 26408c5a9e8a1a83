// Functions that are filled first and given their parameters afterwards.
#ifndef WEFT_CODEGEN_OUTLINE_H
#define WEFT_CODEGEN_OUTLINE_H

#include "llvm/IR/Function.h"

namespace weft {

/// An empty function, compiled as \p Parent is, with \p Where as its line.
llvm::Function *createDraft(llvm::Function &Parent, llvm::Type *Result, const llvm::DebugLoc &Where,
                            llvm::StringRef Suffix = ".weft",
                            llvm::ArrayRef<llvm::Type *> Parameters = {});

/// Replaces \p Draft, which has no parameters, by a function that takes each value of another
/// function that it uses. Those values are appended to \p Arguments.
llvm::Function *finishDraft(llvm::Function &Draft, llvm::SmallVectorImpl<llvm::Value *> &Arguments);

} // namespace weft

#endif
