// The stages that Build.cpp runs.
#ifndef WEFT_MODEL_STAGES_H
#define WEFT_MODEL_STAGES_H

#include "Trace.h"
#include "weft/Model/Build.h"

namespace weft {

/// Unless it \p IsLiteral, it may make several loops of one, and guess the value of a step.
MaybeRefusal traceRegion(Nest &N, Trace &T, llvm::Loop &First, llvm::Loop &Last,
                         const FunctionFacts &Facts, bool IsLiteral);
void findSureAccesses(Trace &T);
MaybeRefusal recoverShapes(Nest &N, Trace &T);
void resolveScalars(Nest &N, Trace &T);
void mergeStores(Nest &N, Trace &T);
MaybeRefusal buildStatements(Nest &N, Trace &T);
void placeAccumulators(Nest &N);
void privatizeScratchArrays(Nest &N);
void finishStatements(Nest &N);
/// For buildAccessNest, in place of the stages from buildStatements on.
MaybeRefusal listAccesses(Nest &N, Trace &T);

/// The statements from the first that touches \p A to the last.
llvm::ArrayRef<Statement> lifeOf(const Nest &N, const Array &A);

inline Refusal limitRefusal(const llvm::Twine &What, unsigned Limit) {
  return {"Limit", ("the nest is past the limit of " + llvm::Twine(Limit) + " " + What +
                    "; split it into smaller nests")
                       .str()};
}

} // namespace weft

#endif
