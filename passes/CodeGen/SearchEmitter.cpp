#include "SearchEmitter.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace weft {

/// Searches that run in order before their lengths are looked at again.
constexpr unsigned SampledSearches = 16;

static Value *copyOf(Value *V, const ValueCopies &Copies) {
  Value *Copy = Copies.lookup(V);
  return Copy ? Copy : V;
}

SearchEmitter::SearchEmitter(const SearchLoop &S, const Interleaving &How, Function &Draft,
                             DenseMap<const SCEV *, Value *> Expanded, Constant *Counter)
    : S(S), How(How), Draft(Draft), Expanded(std::move(Expanded)), Counter(Counter),
      B(Draft.getContext()) {
  B.SetInsertPoint(newBlock("entry"));
  if (DISubprogram *Scope = Draft.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(Draft.getContext(), Scope->getLine(), 0, Scope));
}

BasicBlock *SearchEmitter::newBlock(const Twine &Name) {
  return BasicBlock::Create(Draft.getContext(), "weft." + Name, &Draft);
}

AllocaInst *SearchEmitter::newSlot(Type *Type) {
  return IRBuilder<>(&Draft.getEntryBlock(), Draft.getEntryBlock().begin()).CreateAlloca(Type);
}

Value *SearchEmitter::cellOf(Value *Kept, Value *Lane) {
  return B.CreateInBoundsGEP(Kept->getType(), Saved.lookup(Kept), Lane);
}

void SearchEmitter::repeat(Value *Count, function_ref<void(Value *)> Body) {
  AllocaInst *Slot = newSlot(B.getInt64Ty());
  BasicBlock *Top = newBlock("repeat"), *After = newBlock("repeated");
  B.CreateStore(B.getInt64(0), Slot);
  B.CreateBr(Top);
  B.SetInsertPoint(Top);
  Value *Index = read(Slot);
  Body(Index);
  Value *Next = B.CreateAdd(Index, B.getInt64(1));
  B.CreateStore(Next, Slot);
  B.CreateCondBr(B.CreateICmpNE(Next, Count), Top, After);
  B.SetInsertPoint(After);
}

void SearchEmitter::forEachBit(Value *Mask, function_ref<void(Value *)> Body) {
  AllocaInst *Slot = newSlot(B.getInt64Ty());
  BasicBlock *Top = newBlock("turn"), *After = newBlock("turned");
  B.CreateStore(Mask, Slot);
  B.CreateBr(Top);
  B.SetInsertPoint(Top);
  Value *Left = read(Slot);
  Body(B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue()));
  Left = B.CreateAnd(Left, B.CreateSub(Left, B.getInt64(1)));
  B.CreateStore(Left, Slot);
  B.CreateCondBr(B.CreateIsNotNull(Left), Top, After);
  B.SetInsertPoint(After);
}

void SearchEmitter::checkAddress(const LoadInst &Original, LoadInst &Copy) {
  int64_t Slack = int64_t(Copy.getDataLayout().getTypeStoreSize(Copy.getType())) - 1;
  for (auto [Store, First] : zip(S.Stores, FirstWritten)) {
    if (!is_contained(Store.MayReach, &Original))
      continue;
    BasicBlock *Before = Copy.getParent(), *Safe = Before->splitBasicBlock(&Copy);
    Before->getTerminator()->eraseFromParent();
    IRBuilder<> Test(Before);
    Test.SetCurrentDebugLocation(Copy.getDebugLoc());
    Value *Address = Test.CreatePtrToInt(Copy.getPointerOperand(), B.getInt64Ty());
    Value *Offset = Test.CreateSub(Address, Test.CreateSub(First, B.getInt64(Slack)));
    int64_t Span = std::abs(Store.StepBytes) * (SearchGroup - 1) + Store.Bytes + Slack;
    Test.CreateCondBr(Test.CreateICmpULT(Offset, B.getInt64(Span)), Overlaps, Safe,
                      MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  }
}

Instruction *SearchEmitter::insertCopy(const Instruction &I, bool IsAhead) {
  Instruction *Copy = I.clone();
  Copy->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa, LLVMContext::MD_prof});
  Copy->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  Copy->setDebugLoc({});
  // One mispredicted branch would throw away the work of all the searches behind it.
  if (IsAhead && isa<SelectInst, BranchInst>(I))
    Copy->setMetadata(LLVMContext::MD_unpredictable, MDNode::get(B.getContext(), {}));
  return B.Insert(Copy);
}

void SearchEmitter::copyBlocks(ArrayRef<BasicBlock *> Blocks, BasicBlock *Open, bool IsAhead,
                               ValueCopies &Copies, function_ref<void(BasicBlock *)> Leave) {
  for (BasicBlock *Block : Blocks)
    Copies[Block] = newBlock("search");
  B.CreateBr(cast<BasicBlock>(Copies[Blocks.front()]));
  std::vector<std::pair<Instruction *, Instruction *>> Made;
  for (BasicBlock *Block : Blocks) {
    B.SetInsertPoint(cast<BasicBlock>(Copies[Block]));
    for (Instruction &I : *Block) {
      if (Copies.contains(&I) || (IsAhead && !S.Needed.contains(&I)) ||
          (Block == Open && I.isTerminator()) || isa<NoAliasScopeDeclInst, PseudoProbeInst>(I))
        continue;
      Copies[&I] = Made.emplace_back(&I, insertCopy(I, IsAhead)).second;
    }
  }
  for (auto [Original, Copy] : Made) {
    for (Use &Operand : Copy->operands()) {
      auto *To = dyn_cast<BasicBlock>(Operand);
      if (!To || Copies.contains(To)) {
        Operand = copyOf(Operand, Copies);
        continue;
      }
      B.SetInsertPoint(newBlock("leave"));
      Operand = B.GetInsertBlock();
      Leave(To);
    }
    if (auto *Phi = dyn_cast<PHINode>(Copy))
      for (unsigned I = 0; I < Phi->getNumIncomingValues(); ++I)
        Phi->setIncomingBlock(I, cast<BasicBlock>(Copies[Phi->getIncomingBlock(I)]));
  }
  BasicBlock *End = newBlock("copied");
  if (Open)
    BranchInst::Create(End, cast<BasicBlock>(Copies[Open]));
  for (auto [Original, Copy] : Made)
    if (IsAhead && isa<LoadInst>(Copy))
      checkAddress(*cast<LoadInst>(Original), *cast<LoadInst>(Copy));
  B.SetInsertPoint(End);
  if (!Open)
    B.CreateUnreachable();
}

/// Runs the original iterations. Each \p Resumes its search from the saved state, or counts its
/// steps.
void SearchEmitter::runInOrder(Value *Count, bool Resumes) {
  BasicBlock *Latch = S.Outer->getLoopLatch();
  repeat(Count, [&](Value *Lane) {
    ValueCopies Copies;
    for (auto [Phi, Slot] : Carried)
      Copies[Phi] = read(Slot);
    copyBlocks(S.OuterBlocks, Latch, /*IsAhead=*/false, Copies, nullptr);
    for (auto [Phi, Slot] : Carried)
      B.CreateStore(copyOf(Phi->getIncomingValueForBlock(Latch), Copies), Slot);

    IRBuilderBase::InsertPointGuard Restore(B);
    auto *Entering = cast<BasicBlock>(Copies[S.Inner->getLoopPredecessor()]);
    if (!Resumes) {
      B.SetInsertPoint(cast<BasicBlock>(Copies[S.Inner->getHeader()])->getTerminator());
      return countSteps(B.getInt64(1));
    }
    if (!S.FarLoads.empty()) {
      auto *Far = cast<LoadInst>(Copies[S.FarLoads.back()]);
      B.SetInsertPoint(Far);
      Value *Address = B.CreatePtrToInt(Far->getPointerOperand(), B.getInt64Ty());
      B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umin, read(Lowest), Address), Lowest);
      B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umax, read(Highest), Address), Highest);
    }
    B.SetInsertPoint(Entering->getTerminator());
    for (PHINode &Phi : S.Inner->getHeader()->phis())
      cast<PHINode>(Copies[&Phi])
          ->setIncomingValueForBlock(Entering, B.CreateLoad(Phi.getType(), cellOf(&Phi, Lane)));
  });
}

/// Saves the state in which each search enters the inner loop. Returns a bit for each that does.
Value *SearchEmitter::startGroup(Value *Done, Value *Count) {
  for (const SteppedStore &Store : S.Stores) {
    Value *First = B.CreateAdd(Done, B.getInt64(Store.StepBytes < 0 ? SearchGroup - 1 : 0));
    FirstWritten.push_back(
        B.CreateAdd(B.CreateFreeze(B.CreatePtrToInt(Expanded[Store.Start], B.getInt64Ty())),
                    B.CreateMul(First, B.getInt64(Store.StepBytes))));
  }
  AllocaInst *Started = newSlot(B.getInt64Ty());
  B.CreateStore(B.getInt64(0), Started);
  repeat(Count, [&](Value *Lane) {
    ValueCopies Copies;
    for (auto [Phi, Step] : S.Steps) {
      Value *Gone = B.CreateMul(B.CreateZExtOrTrunc(Lane, Step->getType()), Expanded[Step]);
      Copies[Phi] = Phi->getType()->isPointerTy() ? B.CreatePtrAdd(read(Carried[Phi]), Gone)
                                                  : B.CreateAdd(read(Carried[Phi]), Gone);
    }
    BasicBlock *Next = newBlock("started");
    copyBlocks(S.StartBlocks, nullptr, /*IsAhead=*/true, Copies, [&](BasicBlock *To) {
      if (To == S.Inner->getHeader()) {
        for (PHINode &Phi : To->phis())
          B.CreateStore(copyOf(Phi.getIncomingValueForBlock(S.Inner->getLoopPredecessor()), Copies),
                        cellOf(&Phi, Lane));
        for (Value *Input : S.Inputs)
          B.CreateStore(Copies[Input], cellOf(Input, Lane));
        B.CreateStore(B.CreateOr(read(Started), B.CreateShl(B.getInt64(1), Lane)), Started);
      }
      B.CreateBr(Next);
    });
    B.SetInsertPoint(Next);
  });
  return read(Started);
}

/// A prefetch, unlike a load, leaves the core's window at once, so more misses overlap. The loads
/// on the way to its address are those that the search makes in its next step, or made in its last.
void SearchEmitter::prefetchNextStep(ValueCopies State, BasicBlock *Next) {
  for (Instruction *I : S.FarAddressing) {
    Instruction *Copy = insertCopy(*I, /*IsAhead=*/true);
    for (Use &Operand : Copy->operands())
      Operand = copyOf(Operand, State);
    State[I] = Copy;
  }
  // A read of data, to be kept in every level of cache.
  for (LoadInst *Far : S.FarLoads)
    B.CreateIntrinsic(
        Intrinsic::prefetch, {B.getPtrTy()},
        {copyOf(Far->getPointerOperand(), State), B.getInt32(0), B.getInt32(3), B.getInt32(1)});
  B.CreateBr(Next);
  for (Instruction *I : S.FarAddressing)
    if (auto *Load = dyn_cast<LoadInst>(I))
      checkAddress(*Load, *cast<LoadInst>(State[Load]));
}

/// A search that ends keeps the state from before its last step.
void SearchEmitter::advanceByTurns(Value *Started, bool Prefetches) {
  BasicBlock *Header = S.Inner->getHeader(), *Latch = S.Inner->getLoopLatch();
  BasicBlock *Round = newBlock("round"), *Ended = newBlock("ended");
  AllocaInst *Active = newSlot(B.getInt64Ty());
  B.CreateStore(Started, Active);
  B.CreateBr(Round);
  B.SetInsertPoint(Round);
  Value *Turns = read(Active);
  countSteps(B.CreateUnaryIntrinsic(Intrinsic::ctpop, Turns));
  B.CreateStore(B.getInt64(0), Active);
  forEachBit(Turns, [&](Value *Lane) {
    ValueCopies Copies;
    for (Value *Kept : make_first_range(Saved))
      Copies[Kept] = B.CreateLoad(Kept->getType(), cellOf(Kept, Lane));
    ValueCopies After = Copies;
    BasicBlock *Next = newBlock("stepped");
    copyBlocks(S.InnerBlocks, Latch, /*IsAhead=*/true, Copies,
               [&](BasicBlock *) { B.CreateBr(Next); });
    auto &Branch = *cast<BranchInst>(Latch->getTerminator());
    Value *GoesOn = Branch.isConditional() ? copyOf(Branch.getCondition(), Copies) : B.getTrue();
    if (Branch.getSuccessor(0) != Header)
      GoesOn = B.CreateNot(GoesOn);
    for (PHINode &Phi : Header->phis()) {
      Value *State =
          B.CreateSelect(GoesOn, copyOf(Phi.getIncomingValueForBlock(Latch), Copies), Copies[&Phi]);
      if (auto *Select = dyn_cast<SelectInst>(State))
        Select->setMetadata(LLVMContext::MD_unpredictable, MDNode::get(B.getContext(), {}));
      B.CreateStore(After[&Phi] = State, cellOf(&Phi, Lane));
    }
    B.CreateStore(B.CreateOr(read(Active), B.CreateShl(B.CreateZExt(GoesOn, B.getInt64Ty()), Lane)),
                  Active);
    if (Prefetches)
      prefetchNextStep(After, Next);
    else
      B.CreateBr(Next);
    B.SetInsertPoint(Next);
  });
  B.CreateCondBr(B.CreateIsNotNull(read(Active)), Round, Ended);
  B.SetInsertPoint(Ended);
}

void SearchEmitter::emit() {
  for (PHINode &Phi : S.Outer->getHeader()->phis())
    B.CreateStore(Phi.getIncomingValueForBlock(S.Outer->getLoopPredecessor()),
                  Carried[&Phi] = newSlot(Phi.getType()));
  for (PHINode &Phi : S.Inner->getHeader()->phis())
    Saved[&Phi] = newSlot(ArrayType::get(Phi.getType(), SearchGroup));
  for (Value *Input : S.Inputs)
    Saved[Input] = newSlot(ArrayType::get(Input->getType(), SearchGroup));
  AllocaInst *DoneSlot = newSlot(B.getInt64Ty()), *CountSlot = newSlot(B.getInt64Ty());
  AllocaInst *AreLong = newSlot(B.getInt1Ty());
  StepsTaken = newSlot(B.getInt64Ty());
  Lowest = newSlot(B.getInt64Ty());
  Highest = newSlot(B.getInt64Ty());
  auto ForgetSpan = [&] {
    B.CreateStore(B.getInt64(UINT64_MAX), Lowest);
    B.CreateStore(B.getInt64(0), Highest);
  };
  ForgetSpan();
  B.CreateStore(B.getInt64(0), DoneSlot);
  B.CreateStore(B.getInt1(How.LeastSteps == 0), AreLong);
  BasicBlock *Top = newBlock("next"), *Together = newBlock("together");
  BasicBlock *Advance = newBlock("advance"), *Finish = newBlock("finish");
  BasicBlock *InOrder = newBlock("in.order"), *Bottom = newBlock("sampled"),
             *Exit = newBlock("exit");
  Overlaps = newBlock("overlaps");
  B.CreateBr(Top);

  B.SetInsertPoint(Top);
  Value *Total = B.CreateZExt(Expanded[S.BackEdges], B.getInt64Ty()), *Done = read(DoneSlot),
        *Left = B.CreateSub(Total, Done);
  Value *Wanted =
      B.CreateSelect(read(AreLong), B.getInt64(SearchGroup), B.getInt64(SampledSearches));
  Value *Count = B.CreateBinaryIntrinsic(Intrinsic::umin, Left, Wanted);
  B.CreateStore(Count, CountSlot);
  B.CreateStore(B.getInt64(0), StepsTaken);
  B.CreateCondBr(read(AreLong), Together, InOrder);

  B.SetInsertPoint(Together);
  Value *Started = startGroup(Done, Count);
  B.CreateCondBr(B.CreateIsNotNull(Started), Advance, Finish);
  B.SetInsertPoint(Advance);
  if (!S.FarLoads.empty()) {
    BasicBlock *Far = newBlock("far"), *Near = newBlock("near");
    Value *Span = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, read(Highest), read(Lowest));
    ForgetSpan();
    B.CreateCondBr(B.CreateICmpUGT(Span, B.getInt64(How.CachedBytes)), Far, Near);
    B.SetInsertPoint(Far);
    advanceByTurns(Started, /*Prefetches=*/true);
    B.CreateBr(Finish);
    B.SetInsertPoint(Near);
  }
  if (How.Lanes) {
    fillIdleLanes(Started);
    advanceInLanes(Count);
  } else {
    advanceByTurns(Started, /*Prefetches=*/false);
  }
  B.CreateBr(Finish);
  B.SetInsertPoint(Finish);
  runInOrder(Count, /*Resumes=*/true);
  if (Counter)
    B.CreateAtomicRMW(AtomicRMWInst::Add, Counter, B.getInt64(1), Align(8),
                      AtomicOrdering::Monotonic);
  B.CreateBr(Bottom);

  B.SetInsertPoint(Overlaps);
  B.CreateStore(Left, CountSlot);
  B.CreateBr(InOrder);
  B.SetInsertPoint(InOrder);
  runInOrder(read(CountSlot), /*Resumes=*/false);
  B.CreateBr(Bottom);

  B.SetInsertPoint(Bottom);
  B.CreateStore(B.CreateICmpUGE(read(StepsTaken), B.CreateMul(Count, B.getInt64(How.LeastSteps))),
                AreLong);
  B.CreateStore(B.CreateAdd(Done, read(CountSlot)), DoneSlot);
  B.CreateCondBr(B.CreateICmpNE(read(DoneSlot), Total), Top, Exit);
  B.SetInsertPoint(Exit);
  Value *Results = PoisonValue::get(Draft.getReturnType());
  for (auto [Index, Entry] : enumerate(Carried))
    Results = B.CreateInsertValue(Results, read(Entry.second), Index);
  B.CreateRet(Results);
}

} // namespace weft
