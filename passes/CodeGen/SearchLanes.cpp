// Searches that touch no memory, such as iterations to convergence, advance in vector lanes.
//
// A lane whose search has ended keeps its state, so it repeats its last step and ends again.
#include "SearchEmitter.h"

using namespace llvm;

namespace weft {

/// Gives each lane that has no search a copy of one, so that it too comes to an end.
void SearchEmitter::fillIdleLanes(Value *Started) {
  BasicBlock *Fill = newBlock("fill"), *Full = newBlock("full");
  Value *Idle = B.CreateNot(Started);
  B.CreateCondBr(B.CreateIsNotNull(Idle), Fill, Full);
  B.SetInsertPoint(Fill);
  Value *Model = B.CreateBinaryIntrinsic(Intrinsic::cttz, Started, B.getTrue());
  forEachBit(Idle, [&](Value *Lane) {
    for (Value *Kept : make_first_range(Saved))
      B.CreateStore(B.CreateLoad(Kept->getType(), cellOf(Kept, Model)), cellOf(Kept, Lane));
  });
  B.CreateBr(Full);
  B.SetInsertPoint(Full);
}

Value *SearchEmitter::stepLanes(ValueCopies &Copies) {
  auto Widen = [&](Value *V) {
    Value *Known = Copies.lookup(V);
    return Known ? Known : B.CreateVectorSplat(How.Lanes, V);
  };
  // The lanes that run each block. Those that do not may compute poison, which selects ignore.
  DenseMap<const BasicBlock *, Value *> Runs;
  auto Takes = [&](BasicBlock *From, BasicBlock *To) {
    auto &Branch = *cast<BranchInst>(From->getTerminator());
    if (Branch.isUnconditional() || Branch.getSuccessor(0) == Branch.getSuccessor(1))
      return Runs[From];
    Value *Taken = Widen(Branch.getCondition());
    return B.CreateLogicalAnd(Runs[From],
                              Branch.getSuccessor(0) == To ? Taken : B.CreateNot(Taken));
  };
  for (BasicBlock *Block : S.InnerBlocks) {
    bool IsHeader = Block == S.Inner->getHeader();
    Value *Reached = Widen(B.getInt1(IsHeader));
    for (BasicBlock *From : predecessors(Block))
      Reached = IsHeader ? Reached : B.CreateLogicalOr(Reached, Takes(From, Block));
    Runs[Block] = Reached;
    for (Instruction &I : drop_end(*Block)) {
      if (Copies.contains(&I) || !S.Needed.contains(&I))
        continue;
      Type *Wide = FixedVectorType::get(I.getType(), How.Lanes);
      Value *Result = nullptr;
      if (auto *Phi = dyn_cast<PHINode>(&I)) {
        for (auto [From, Incoming] : zip(Phi->blocks(), Phi->incoming_values()))
          Result = Result ? B.CreateSelect(Takes(From, Block), Widen(Incoming), Result)
                          : Widen(Incoming);
      } else if (auto *Call = dyn_cast<CallInst>(&I)) {
        Result = B.CreateIntrinsic(Wide, Call->getIntrinsicID(), map_to_vector(Call->args(), Widen),
                                   isa<FPMathOperator>(I) ? &I : nullptr);
      } else {
        auto Operands = map_to_vector(I.operand_values(), Widen);
        Instruction *Copy = insertCopy(I, /*IsAhead=*/false);
        Copy->setMetadata(LLVMContext::MD_prof, nullptr);
        Copy->mutateType(Wide);
        copy(Operands, Copy->op_begin());
        Result = Copy;
      }
      Copies[&I] = Result;
    }
  }
  BasicBlock *Latch = S.Inner->getLoopLatch();
  Value *GoesOn = Takes(Latch, S.Inner->getHeader());
  SmallVector<std::pair<PHINode *, Value *>> States;
  for (PHINode &Phi : S.Inner->getHeader()->phis())
    States.emplace_back(
        &Phi, B.CreateSelect(GoesOn, Widen(Phi.getIncomingValueForBlock(Latch)), Copies[&Phi]));
  for (auto [Phi, State] : States)
    Copies[Phi] = State;
  return GoesOn;
}

void SearchEmitter::advanceInLanes(Value *Count) {
  unsigned Width = How.Lanes * How.Vectors;
  repeat(B.CreateUDiv(B.CreateAdd(Count, B.getInt64(Width - 1)), B.getInt64(Width)),
         [&](Value *Batch) {
           struct Held {
             Value *Kept, *Cells;
             AllocaInst *Slot;
           };
           // In memory a flag is a byte, and a vector of flags is not.
           auto StoredType = [&](const Value *Kept) {
             return FixedVectorType::get(
                 Kept->getType()->isIntegerTy(1) ? B.getInt8Ty() : Kept->getType(), How.Lanes);
           };
           std::vector<SmallVector<Held>> Vectors(How.Vectors);
           for (auto [Index, Values] : enumerate(Vectors))
             for (Value *Kept : make_first_range(Saved)) {
               Value *Lane = B.CreateAdd(B.CreateMul(Batch, B.getInt64(Width)),
                                         B.getInt64(Index * How.Lanes));
               Type *Wide = FixedVectorType::get(Kept->getType(), How.Lanes);
               Held &H = Values.emplace_back(Held{Kept, cellOf(Kept, Lane), newSlot(Wide)});
               B.CreateStore(
                   B.CreateTrunc(B.CreateAlignedLoad(StoredType(Kept), H.Cells, Align(1)), Wide),
                   H.Slot);
             }
           BasicBlock *Round = newBlock("round"), *Ended = newBlock("ended");
           B.CreateBr(Round);
           B.SetInsertPoint(Round);
           Value *Any = nullptr;
           for (const SmallVector<Held> &Values : Vectors) {
             ValueCopies Copies;
             for (const Held &H : Values)
               Copies[H.Kept] = read(H.Slot);
             Value *GoesOn = stepLanes(Copies);
             Any = Any ? B.CreateOr(Any, GoesOn) : GoesOn;
             for (const Held &H : Values)
               B.CreateStore(Copies[H.Kept], H.Slot);
           }
           countSteps(B.getInt64(Width));
           B.CreateCondBr(B.CreateOrReduce(Any), Round, Ended);
           B.SetInsertPoint(Ended);
           for (const SmallVector<Held> &Values : Vectors)
             for (const Held &H : Values)
               if (!S.Inputs.contains(H.Kept))
                 B.CreateAlignedStore(B.CreateZExt(read(H.Slot), StoredType(H.Kept)), H.Cells,
                                      Align(1));
         });
}

} // namespace weft
