// Advances a group of searches together, so that their misses and latencies overlap.
//
//   for each group:
//     for each search in it: start it, and save its state
//     until all have ended: take one step of each that has not
//     for each search in it: run the original iteration, from the state before its last step
//
// The first two phases only read. Before each load they test its address against what the group
// will write; on a hit, all the remaining searches run in their original order. So every access is
// one that the original makes. Runs of short searches go in their original order too.
#ifndef WEFT_CODEGEN_INTERLEAVE_H
#define WEFT_CODEGEN_INTERLEAVE_H

#include "weft/Model/Search.h"
#include "weft/Support/Machine.h"

namespace weft {

/// Returns the new function, which runs all iterations but the last. The original loop runs that
/// one, and so still defines every value that is used after it.
llvm::Function *emitInterleaved(const SearchLoop &S, const Interleaving &How,
                                llvm::ScalarEvolution &Evolution, const Machine &Core,
                                const Options &Opts);

} // namespace weft

#endif
