// A counted loop around a loop that only reads, and whose length depends on data:
//
//   for each q: { start(q); while (more(state)) state = step(state); finish(q, state); }
//
// Binary searches, walks down trees and iterations to convergence have this form. No integer set
// describes the inner loop, so a SearchLoop is modelled apart from a Nest.
#ifndef WEFT_MODEL_SEARCH_H
#define WEFT_MODEL_SEARCH_H

#include "weft/Model/Build.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace weft {

/// Searches that advance together: one for each bit of a word.
constexpr unsigned SearchGroup = 64;

/// A store that iteration q makes at Start + q * StepBytes, if at all.
struct SteppedStore {
  const llvm::SCEV *Start;
  int64_t StepBytes, Bytes;
  /// The loads that only their addresses can tell apart from it.
  llvm::SmallVector<const llvm::LoadInst *> MayReach;
};

struct SearchLoop {
  llvm::Loop *Outer = nullptr, *Inner = nullptr;
  /// The blocks of each loop, and those on the way to the inner one, in the order that they run.
  std::vector<llvm::BasicBlock *> OuterBlocks, InnerBlocks, StartBlocks;
  /// What the inner loop needs, its own instructions included.
  llvm::SmallPtrSet<const llvm::Instruction *, 32> Needed;
  /// The values that the inner loop takes from its iteration of the outer one, besides its phis'.
  llvm::SmallSetVector<llvm::Value *, 4> Inputs;
  /// The step of each needed phi of the outer loop.
  llvm::SmallMapVector<llvm::PHINode *, const llvm::SCEV *, 2> Steps;
  std::vector<SteppedStore> Stores;
  /// The loads at the top of a step that are likely to miss, and the instructions that their
  /// addresses need, in order.
  llvm::SmallVector<llvm::LoadInst *, 2> FarLoads;
  llvm::SmallVector<llvm::Instruction *> FarAddressing;
  /// One less than the number of searches.
  const llvm::SCEV *BackEdges = nullptr;
  /// The inner loop's length is known when it starts.
  bool IsCounted = false;
};

/// Whether \p L holds one inner loop, which writes nothing.
bool looksLikeSearch(const llvm::Loop &L);

OrRefusal<SearchLoop> findSearch(llvm::Loop &L, const FunctionFacts &Facts,
                                 llvm::ScalarEvolution &Evolution, llvm::AAResults &Aliases);

/// How a group of searches advances.
struct Interleaving {
  /// Searches in one vector, and vectors side by side; zero for one search at a time.
  unsigned Lanes = 0, Vectors = 0;
  /// Fewer searches than this, or shorter ones on average, run as they are.
  unsigned LeastSearches = 0, LeastSteps = 0;
  /// Far loads are prefetched while those of the last group spanned more than this.
  int64_t CachedBytes = 0;
};

} // namespace weft

#endif
