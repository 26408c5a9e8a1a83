// Fills the function that emitInterleaved makes. Its variables are stack slots, which SROA lifts.
#ifndef WEFT_CODEGEN_SEARCHEMITTER_H
#define WEFT_CODEGEN_SEARCHEMITTER_H

#include "weft/Model/Search.h"
#include "llvm/IR/IRBuilder.h"

namespace weft {

using ValueCopies = llvm::DenseMap<const llvm::Value *, llvm::Value *>;

class SearchEmitter {
public:
  /// \p Expanded gives each expression of \p S as a value from before the loop.
  SearchEmitter(const SearchLoop &S, const Interleaving &How, llvm::Function &Draft,
                llvm::DenseMap<const llvm::SCEV *, llvm::Value *> Expanded,
                llvm::Constant *Counter);
  void emit();

private:
  // SearchEmitter.cpp
  /// Copies the instructions of \p Blocks that \p Copies lacks, and goes to the copy of the first.
  /// \p Leave ends the block on each edge that leaves them. The copy of \p Open, if there is one,
  /// is left without a terminator, for the builder to go on with.
  void copyBlocks(llvm::ArrayRef<llvm::BasicBlock *> Blocks, llvm::BasicBlock *Open, bool IsAhead,
                  ValueCopies &Copies, llvm::function_ref<void(llvm::BasicBlock *To)> Leave);
  llvm::Instruction *insertCopy(const llvm::Instruction &I, bool IsAhead);
  void checkAddress(const llvm::LoadInst &Original, llvm::LoadInst &Copy);
  void runInOrder(llvm::Value *Count, bool Resumes);
  llvm::Value *startGroup(llvm::Value *Done, llvm::Value *Count);
  void advanceByTurns(llvm::Value *Started, bool Prefetches);
  void prefetchNextStep(ValueCopies State, llvm::BasicBlock *Next);
  // SearchLanes.cpp
  void fillIdleLanes(llvm::Value *Started);
  void advanceInLanes(llvm::Value *Count);
  /// One step of a vector of searches. Returns the lanes that go on.
  llvm::Value *stepLanes(ValueCopies &Copies);

  llvm::BasicBlock *newBlock(const llvm::Twine &Name);
  llvm::AllocaInst *newSlot(llvm::Type *Type);
  llvm::Value *read(llvm::AllocaInst *Slot) { return B.CreateLoad(Slot->getAllocatedType(), Slot); }
  llvm::Value *cellOf(llvm::Value *Kept, llvm::Value *Lane);
  void countSteps(llvm::Value *More) {
    B.CreateStore(B.CreateAdd(read(StepsTaken), More), StepsTaken);
  }
  /// A loop over [0, Count), which is not empty.
  void repeat(llvm::Value *Count, llvm::function_ref<void(llvm::Value *)> Body);
  /// A loop over the bits that are set in \p Mask, which is not zero.
  void forEachBit(llvm::Value *Mask, llvm::function_ref<void(llvm::Value *)> Body);

  const SearchLoop &S;
  const Interleaving &How;
  llvm::Function &Draft;
  llvm::DenseMap<const llvm::SCEV *, llvm::Value *> Expanded;
  llvm::Constant *Counter;
  llvm::IRBuilder<> B;
  /// The outer loop's phis.
  llvm::MapVector<llvm::PHINode *, llvm::AllocaInst *> Carried;
  /// For each phi and input of the inner loop, an array with a cell for each search of the group.
  llvm::MapVector<llvm::Value *, llvm::AllocaInst *> Saved;
  llvm::AllocaInst *StepsTaken = nullptr;
  /// The extremes of the last far load of each search in the last group.
  llvm::AllocaInst *Lowest = nullptr, *Highest = nullptr;
  /// The first byte that the group may write with each of S.Stores.
  llvm::SmallVector<llvm::Value *> FirstWritten;
  llvm::BasicBlock *Overlaps = nullptr;
};

} // namespace weft

#endif
