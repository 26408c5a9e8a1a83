// Which instructions a nest may hold. None of this uses isl.
#ifndef WEFT_MODEL_INSTRUCTIONS_H
#define WEFT_MODEL_INSTRUCTIONS_H

#include "weft/Model/Build.h"
#include "llvm/IR/Instructions.h"

namespace weft {

/// Whether \p Call only tells LLVM something, so that a new nest can leave it out.
bool isMarker(const llvm::CallInst &Call);

/// One bit for each value that a math function may give errno; zero for any other call.
unsigned errnoValuesOf(const llvm::CallInst &Call, const llvm::TargetLibraryInfo &Library);

MaybeRefusal checkInstruction(const llvm::Instruction &I, const llvm::TargetLibraryInfo &Library);

/// Refuses most loops of most programs, before any isl work is spent on them.
MaybeRefusal prescan(const llvm::Loop &L, const FunctionFacts &Facts);

} // namespace weft

#endif
