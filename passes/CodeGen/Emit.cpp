#include "weft/CodeGen/Emit.h"
#include "Guard.h"
#include "Loops.h"
#include "Outline.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace weft {

/// Tiled copies are far smaller; this bounds the buffers that grow with a size.
constexpr int64_t MaxHeapBytes = 128 << 20;

/// Fills the new function. It returns false, having changed nothing, if the guard fails.
static void emitBody(Builder &B, const Version &V, const Machine &Core, const Options &Opts,
                     ArrayRef<Value *> Slots) {
  const Nest &N = B.N;
  const Plan &P = V.Chosen;
  B.computeInvariantsAtEntry();
  BasicBlock *Failed = B.newBlock("weft.failed");
  Guard Tests(B, Failed);
  Memory Cells(B);
  LoopEmitter Loops(B, Cells, Core);
  Tests.checkSize(V.Worthwhile);
  Tests.checkParameters();
  Tests.checkRowLengths();
  std::optional<Team> Threads;
  if (hasThreads(P.Text)) {
    Threads.emplace(B, Cells, P, Opts.Eager);
    // On one thread, a plan that only adds threads has nothing over the original.
    if (!Opts.Eager &&
        all_of(P.Steps, [](const Step &S) { return S.Kind == StepKind::Parallelize; }))
      Tests.require(B.CreateICmpSGT(Threads->limit(), B.index(1)));
  }
  Tests.checkArrays();
  Tests.reserveRowTables(Cells);
  Loops.reserveBuffers(P);
  B.HasFailed |= Cells.usesHeap() && !Core.CanAllocate;
  Tests.require(Cells.allocate(MaxHeapBytes, Threads ? Threads->limit() : B.index(1)));

  Value *AreRowsApart = Tests.inspectRows(Cells);
  B.ifThen(AreRowsApart, [&] {
    if (Threads)
      Threads->run([&] { Loops.emit(P, &*Threads); });
    else
      Loops.emit(P, nullptr);
    for (auto [Out, Slot] : zip(N.LiveOuts, Slots))
      if (Slot)
        B.CreateStore(Loops.evaluate(Out.Value, nullptr, {}), Slot);
    if (!Opts.CounterSymbol.empty())
      B.CreateAtomicRMW(
          AtomicRMWInst::Add,
          N.Where.function().getParent()->getOrInsertGlobal(Opts.CounterSymbol, B.getInt64Ty()),
          B.index(1), Align(8), AtomicOrdering::Monotonic);
  });
  Cells.release();
  B.CreateRet(AreRowsApart);
  B.SetInsertPoint(Failed);
  B.CreateRet(B.getFalse());
}

/// LLVM's straight-line vectorizer turns jammed scalar rows into gathers, and has no other switch.
static bool hasScalarRows(const Plan &P) {
  return any_of(P.Text, [](const Piece &X) {
    return X.depth() > 0 && X.Levels.back().Kind == Role::Unrolled;
  });
}

/// The new code may read what the original only writes, and may allocate and start threads.
static void weakenAttributes(Function &F, const Plan &P, const Options &Opts) {
  if (hasThreads(P.Text))
    F.removeFnAttr(Attribute::NoSync);
  F.removeFnAttr(Attribute::NoFree);
  MemoryEffects Effects = F.getMemoryEffects();
  for (IRMemLocation Where : MemoryEffects::locations())
    if (isModSet(Effects.getModRef(Where)))
      Effects = Effects.getWithModRef(Where, ModRefInfo::ModRef);
  if (F.hasFnAttribute(Attribute::Memory))
    F.setMemoryEffects(Opts.CounterSymbol.empty() ? Effects : MemoryEffects::unknown());
  for (Argument &A : F.args())
    A.removeAttr(Attribute::WriteOnly);
}

/// A local array whose life starts inside the nest must be alive when the new code runs.
static void dropLifetimes(const Nest &N) {
  SmallPtrSet<const Value *, 4> Objects;
  auto ObjectOf = [](const Instruction &I) {
    return getUnderlyingObject(cast<CallInst>(I).args().end()[-1]);
  };
  for (const BasicBlock *Block : N.Blocks)
    for (const Instruction &I : *Block)
      if (I.isLifetimeStartOrEnd())
        Objects.insert(ObjectOf(I));
  if (!Objects.empty())
    for (Instruction &I : make_early_inc_range(instructions(N.Where.function())))
      if (I.isLifetimeStartOrEnd() && Objects.contains(ObjectOf(I)))
        I.eraseFromParent();
}

/// Moves the blocks of \p Dispatch in front of the nest. \p Done goes on to what follows the nest,
/// with \p Results for its live-out values, and \p Failed to the original.
static void connect(const Nest &N, Function &Dispatch, BasicBlock *Done, BasicBlock *Failed,
                    ArrayRef<Value *> Results) {
  const Region &R = N.Where;
  Function &F = R.function();
  BasicBlock *Header = R.Loops.front()->getHeader(), *Entry = &Dispatch.getEntryBlock();
  dropLifetimes(N);
  F.splice(Header->getIterator(), &Dispatch);
  while (auto *Slot = dyn_cast<AllocaInst>(&Entry->front()))
    Slot->moveBefore(F.getEntryBlock(), F.getEntryBlock().begin());
  R.EntryFrom->getTerminator()->replaceSuccessorWith(Header, Entry);
  Header->replacePhiUsesWith(R.EntryFrom, Failed);
  BranchInst::Create(Header, Failed);

  BasicBlock *Join = BasicBlock::Create(F.getContext(), "weft.exit", &F, R.ExitTo);
  R.ExitFrom->getTerminator()->replaceSuccessorWith(R.ExitTo, Join);
  R.ExitTo->replacePhiUsesWith(R.ExitFrom, Join);
  BranchInst::Create(Join, Done);
  IRBuilder<> B(BranchInst::Create(R.ExitTo, Join));
  for (auto [Out, Result] : zip(N.LiveOuts, Results)) {
    SmallVector<Use *> Uses(make_pointer_range(Out.Original->uses()));
    PHINode *Phi = B.CreatePHI(Result->getType(), 2);
    Phi->addIncoming(Out.Original, R.ExitFrom);
    Phi->addIncoming(Result, Done);
    SSAUpdater Updater;
    Updater.Initialize(Phi->getType(), "");
    Updater.AddAvailableValue(Out.Original->getParent(), Out.Original);
    Updater.AddAvailableValue(Join, Phi);
    for (Use *U : Uses)
      Updater.RewriteUseAfterInsertions(*U);
  }
}

SmallVector<Function *, 3> partsOf(Function &Generated) {
  SmallVector<Function *, 3> Parts{&Generated};
  for (size_t Index = 0; Index < Parts.size(); ++Index)
    for (Instruction &I : instructions(*Parts[Index]))
      for (Value *Operand : I.operands())
        if (auto *Part = dyn_cast<Function>(Operand);
            Part && Part->hasFnAttribute(GeneratedAttribute) && !is_contained(Parts, Part))
          Parts.push_back(Part);
  return Parts;
}

/// Makes a function that \p Fill fills, and calls it.
static CallInst *outline(Builder &Caller, StringRef Suffix, function_ref<void(Builder &)> Fill) {
  const Nest &N = Caller.N;
  Function *Draft = createDraft(N.Where.function(), Caller.getInt1Ty(), N.Where.location(), Suffix);
  Builder B(N, *Draft);
  B.Hoisted = Caller.Hoisted;
  B.locate(N.Where.location());
  Fill(B);
  Caller.HasFailed |= B.HasFailed;
  Values Arguments;
  Function *Generated = finishDraft(*Draft, Arguments);
  return Caller.CreateCall(Generated, Arguments);
}

/// Each version has a function of its own, so that their frames do not add up.
static CallInst *callVersions(Builder &Caller, const Decision &Decided, const Machine &Core,
                              const Options &Opts, ArrayRef<Value *> Slots) {
  auto CallOne = [&](Builder &From, const Version &V, StringRef Suffix) {
    CallInst *Call = outline(From, Suffix, [&](Builder &B) { emitBody(B, V, Core, Opts, Slots); });
    for (Function *Part : partsOf(*Call->getCalledFunction())) {
      Part->addFnAttr("min-legal-vector-width", std::to_string(Core.VectorBits));
      if (hasScalarRows(V.Chosen))
        Part->addFnAttr(Attribute::NoImplicitFloat);
    }
    return Call;
  };
  if (!Decided.Small)
    return CallOne(Caller, Decided, ".weft");
  return outline(Caller, ".weft", [&](Builder &B) {
    BasicBlock *Small = B.newBlock("weft.small");
    Guard(B, Small).checkSize(Decided.Handover);
    B.CreateRet(CallOne(B, Decided, ".weft.large"));
    B.SetInsertPoint(Small);
    B.CreateRet(CallOne(B, *Decided.Small, ".weft.small"));
  });
}

/// The call moves the original's code. A short loop that then straddles two fetch blocks can take
/// half as long again, so each starts on a boundary.
static void alignInnermostLoops(const Region &R) {
  for (Loop *Outer : R.Loops)
    for (Loop *L : Outer->getLoopsInPreorder())
      if (L->isInnermost() && !findOptionMDForLoop(L, "llvm.loop.align"))
        addStringMetadataToLoop(L, "llvm.loop.align", 32);
}

OrRefusal<Function *> emitPlan(const Nest &N, const Decision &Decided, const Machine &Core,
                               const Options &Opts) {
  Function &F = N.Where.function();
  Module &M = *F.getParent();
  Function *LastBefore = &M.getFunctionList().back();
  size_t GlobalsBefore = M.global_size();
  N.Isl.renewQuota();

  Function *Dispatch = Function::Create(FunctionType::get(Type::getVoidTy(F.getContext()), false),
                                        GlobalValue::PrivateLinkage, "", M);

  Builder Outside(N, *Dispatch);
  // A call needs a location wherever its function has one.
  DebugLoc Where = N.Where.location();
  if (DISubprogram *Scope = F.getSubprogram();
      Scope && (!Where || Where->getInlinedAtScope()->getSubprogram() != Scope))
    Where = DILocation::get(F.getContext(), 0, 0, Scope);
  Outside.locate(F.getSubprogram() ? Where : DebugLoc());
  BasicBlock *Failed = Outside.newBlock("weft.original");
  Guard Tests(Outside, Failed);
  Tests.hoistLoads();
  Tests.checkSize(Decided.Small ? Decided.Small->Worthwhile.withoutExtents() : Decided.Worthwhile);
  Values Slots;
  for (const LiveOut &Out : N.LiveOuts)
    Slots.push_back(Out.Value->IsInvariant ? nullptr : Outside.stackSlot(Out.Value->Type));
  CallInst *Call = callVersions(Outside, Decided, Core, Opts, Slots);
  Function *Generated = Call->getCalledFunction();
  Tests.require(Call);
  Values Results;
  for (auto [Out, Slot] : zip(N.LiveOuts, Slots))
    Results.push_back(Slot ? Outside.CreateLoad(Out.Value->Type, Slot)
                           : Outside.invariant(Out.Value));

  if (Outside.HasFailed || N.Isl.hasFailed()) {
    Dispatch->dropAllReferences();
    for (Function *Part : partsOf(*Generated))
      Part->dropAllReferences();
    while (&M.getFunctionList().back() != LastBefore)
      M.getFunctionList().back().eraseFromParent();
    while (M.global_size() > GlobalsBefore)
      std::prev(M.global_end())->eraseFromParent();
    if (N.Isl.hasFailed())
      return quotaRefusal();
    return Refusal{"Guard", Core.CanAllocate
                                ? "a bound or a pointer cannot be read before the nest starts"
                                : "the plan needs a buffer, and this build may not call malloc"};
  }
  alignInnermostLoops(N.Where);
  connect(N, *Dispatch, Outside.GetInsertBlock(), Failed, Results);
  Dispatch->eraseFromParent();
  weakenAttributes(F, Decided.Chosen, Opts);
  return Generated;
}

void withdraw(Function &Generated) {
  for (User *U : make_early_inc_range(Generated.users()))
    if (auto *Call = dyn_cast<CallInst>(U)) {
      BasicBlock *Block = Call->getParent();
      Call->replaceAllUsesWith(ConstantInt::getFalse(Call->getType()));
      Call->eraseFromParent();
      ConstantFoldTerminator(Block);
      removeUnreachableBlocks(*Block->getParent());
    }
  SmallVector<Function *, 3> Parts = partsOf(Generated);
  for (Function *Part : Parts)
    Part->dropAllReferences();
  for (Function *Part : Parts)
    Part->eraseFromParent();
}

} // namespace weft
