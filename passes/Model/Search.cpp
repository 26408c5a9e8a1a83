#include "weft/Model/Search.h"
#include "Instructions.h"
#include "weft/Support/Compatibility.h"
#include "weft/Support/SourceNames.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft {

/// A group's state is on the stack, of which Weft may take 8 KB.
constexpr unsigned MaxStateBytes = 96;
constexpr unsigned MaxSearchInstructions = 400;
constexpr int64_t MaxStepBytes = int64_t(1) << 32;

namespace {

class SearchFinder {
public:
  SearchFinder(Loop &L, const FunctionFacts &Facts, ScalarEvolution &Evolution, AAResults &Aliases)
      : L(L), Facts(Facts), Evolution(Evolution), Aliases(Aliases) {}
  OrRefusal<SearchLoop> run();

private:
  MaybeRefusal checkInstructions() const;
  void findBlocks();
  MaybeRefusal findNeeded();
  void findFarLoads();
  MaybeRefusal addStore(StoreInst &Store);
  bool isKnownAhead(const SCEV *Value) const;
  /// The first value and the step of \p V in the outer loop; nulls if it has none.
  std::pair<const SCEV *, const SCEV *> progressOf(Value *V) const;

  Loop &L;
  const FunctionFacts &Facts;
  ScalarEvolution &Evolution;
  AAResults &Aliases;
  SearchLoop S;
};

} // namespace

bool looksLikeSearch(const Loop &L) {
  if (L.getSubLoops().size() != 1 || heightOf(L) != 2)
    return false;
  return none_of(L.getSubLoops().front()->blocks(), [](const BasicBlock *Block) {
    return any_of(*Block, IsaPred<StoreInst, MemIntrinsic>);
  });
}

bool SearchFinder::isKnownAhead(const SCEV *Value) const {
  return !isa<SCEVCouldNotCompute>(Value) && Evolution.isLoopInvariant(Value, &L) &&
         SCEVExpander(Evolution, "weft")
             .isSafeToExpandAt(Value, L.getLoopPredecessor()->getTerminator());
}

std::pair<const SCEV *, const SCEV *> SearchFinder::progressOf(Value *V) const {
  if (!Evolution.isSCEVable(V->getType()))
    return {};
  const SCEV *Start = Evolution.getSCEV(V);
  const SCEV *Step = Evolution.getZero(Evolution.getEffectiveSCEVType(V->getType()));
  if (const auto *Moving = dyn_cast<SCEVAddRecExpr>(Start); Moving && Moving->getLoop() == &L) {
    Start = Moving->getStart();
    Step = Moving->getStepRecurrence(Evolution);
  }
  if (!isKnownAhead(Start) || !isKnownAhead(Step))
    return {};
  return {Start, Step};
}

MaybeRefusal SearchFinder::checkInstructions() const {
  if (MaybeRefusal Reason = prescan(L, Facts))
    return Reason;
  unsigned Errors = 0, Size = 0;
  const CallInst *SetsErrno = nullptr;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      const auto *Call = dyn_cast<CallInst>(&I);
      if (unsigned Own = Call ? errnoValuesOf(*Call, Facts.Library) : 0) {
        Errors |= Own;
        SetsErrno = Call;
      }
      if (isa<MemIntrinsic>(I) || I.isLifetimeStartOrEnd() || popcount(Errors) > 1 ||
          ++Size > MaxSearchInstructions)
        return Refusal{"Shape", "the loop does too much besides searching", I.getDebugLoc()};
    }
  // An access that steps through an array is not one to errno.
  auto MayBeErrno = [&](Instruction &I) {
    Value *Pointer = getLoadStorePointerOperand(&I);
    const SCEV *Step = Pointer ? progressOf(Pointer).second : nullptr;
    return Pointer && !(Step && Evolution.isKnownNonZero(Step)) &&
           isModOrRefSet(Aliases.getModRefInfo(SetsErrno, MemoryLocation::get(&I)));
  };
  if (SetsErrno &&
      any_of(L.blocks(), [&](BasicBlock *Block) { return any_of(*Block, MayBeErrno); }))
    return Refusal{
        "Call",
        "the loop may read or clear errno between its math calls; compile with -fno-math-errno",
        SetsErrno->getDebugLoc()};
  return std::nullopt;
}

void SearchFinder::findBlocks() {
  S.OuterBlocks = L.getBlocks();
  sort(S.OuterBlocks, [&](const BasicBlock *A, const BasicBlock *B) {
    return Facts.Position.lookup(A) < Facts.Position.lookup(B);
  });
  SmallPtrSet<const BasicBlock *, 8> OnTheWay;
  SmallVector<const BasicBlock *> Work{S.Inner->getLoopPredecessor()};
  while (!Work.empty())
    if (const BasicBlock *Block = Work.pop_back_val();
        OnTheWay.insert(Block).second && Block != L.getHeader())
      append_range(Work, predecessors(Block));
  for (BasicBlock *Block : S.OuterBlocks)
    if (S.Inner->contains(Block))
      S.InnerBlocks.push_back(Block);
    else if (OnTheWay.contains(Block))
      S.StartBlocks.push_back(Block);
}

MaybeRefusal SearchFinder::findNeeded() {
  SmallVector<Value *> Work(make_pointer_range(S.Inner->getHeader()->phis()));
  for (BasicBlock *Block : concat<BasicBlock *>(S.StartBlocks, S.InnerBlocks))
    Work.push_back(Block->getTerminator());
  uint64_t StateBytes = 0;
  auto AddState = [&](const Value *V) {
    StateBytes += L.getHeader()->getDataLayout().getTypeAllocSize(V->getType());
  };
  while (!Work.empty()) {
    auto *I = dyn_cast<Instruction>(Work.pop_back_val());
    if (!I || !L.contains(I) || !S.Needed.insert(I).second)
      continue;
    if (auto *Phi = dyn_cast<PHINode>(I); Phi && Phi->getParent() == L.getHeader()) {
      if (!(S.Steps[Phi] = progressOf(Phi).second))
        return Refusal{"Dependence", "each search depends on the one before it", L.getStartLoc()};
      continue;
    }
    bool IsState = isa<PHINode>(I) && I->getParent() == S.Inner->getHeader();
    if (IsState)
      AddState(I);
    for (Use &Operand : I->operands()) {
      Work.push_back(Operand);
      bool IsInitial = IsState && !S.Inner->contains(cast<PHINode>(I)->getIncomingBlock(Operand));
      if (S.Inner->contains(I) && !IsInitial && S.Inner->isLoopInvariant(Operand) &&
          !L.isLoopInvariant(Operand) && S.Inputs.insert(Operand))
        AddState(Operand);
    }
    // A scan of neighbouring cells waits for nothing, and prefetchers follow it.
    if (auto *Load = dyn_cast<LoadInst>(I))
      if (const auto *Moving =
              dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Load->getPointerOperand()));
          Moving && Moving->getLoop() == S.Inner)
        return Refusal{"NoGain", "the inner loop reads memory in order", I->getDebugLoc()};
  }
  if (StateBytes > MaxStateBytes)
    return Refusal{"Limit",
                   "a search is past the limit of " + utostr(MaxStateBytes) + " bytes of state"};
  return std::nullopt;
}

/// \p Pointer without the offsets that only pick a member of a record.
static const Value *recordOf(const Value *Pointer) {
  auto IsMember = [](const Value *Index) {
    return match(Index, m_CombineOr(m_Constant(), m_Select(m_Value(), m_Constant(), m_Constant())));
  };
  const auto *GEP = dyn_cast<GetElementPtrInst>(Pointer);
  return GEP && all_of(GEP->indices(), IsMember) ? recordOf(GEP->getPointerOperand()) : Pointer;
}

void SearchFinder::findFarLoads() {
  BasicBlock &Top = *S.Inner->getHeader();
  SmallPtrSet<const Value *, 8> Records, Addressing;
  for (Instruction &I : Top)
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && S.Needed.contains(Load))
      if (const Value *Record = recordOf(Load->getPointerOperand());
          !S.Inner->isLoopInvariant(Record) && Records.insert(Record).second) {
        S.FarLoads.push_back(Load);
        Addressing.insert(Load->getPointerOperand());
      }
  for (Instruction &I : reverse(Top))
    if (!isa<PHINode>(I) && Addressing.contains(&I)) {
      Addressing.insert(I.value_op_begin(), I.value_op_end());
      S.FarAddressing.insert(S.FarAddressing.begin(), &I);
    }
  erase_if(S.FarLoads, [&](const LoadInst *Load) { return Addressing.contains(Load); });
}

MaybeRefusal SearchFinder::addStore(StoreInst &Store) {
  auto BytesOf = [](const Instruction *I) {
    return int64_t(I->getDataLayout().getTypeStoreSize(getLoadStoreType(I)));
  };
  auto Anywhere = [](const Instruction *I) {
    AAMDNodes Tags;
    Tags.TBAA = I->getMetadata(LLVMContext::MD_tbaa);
    return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(I), Tags);
  };
  // Alias analysis compares addresses within one iteration, so one base must be the same in all.
  auto AreApart = [&](LoadInst *Load) {
    MemoryLocation Read = Anywhere(Load), Written = Anywhere(&Store);
    for (MemoryLocation *Where : {&Read, &Written})
      Where->Ptr = getUnderlyingObject(Where->Ptr, /*MaxLookup=*/20);
    return L.isLoopInvariant(Written.Ptr) && Aliases.isNoAlias(Read, Written);
  };
  auto [Start, Step] = progressOf(Store.getPointerOperand());
  const auto *Fixed = dyn_cast_or_null<SCEVConstant>(Step);
  SteppedStore Result{Start, Fixed ? Fixed->getAPInt().getSExtValue() : 0, BytesOf(&Store), {}};
  bool IsStepped = Fixed && Fixed->getAPInt().abs().ult(MaxStepBytes);

  // `x[q] = search(x[q])`: no iteration writes what a later one reads.
  auto StaysInOwnElement = [&](LoadInst *Load) {
    auto [ReadStart, ReadStep] = progressOf(Load->getPointerOperand());
    if (!IsStepped || ReadStep != Fixed)
      return false;
    const auto *Gap = dyn_cast<SCEVConstant>(Evolution.getMinusSCEV(ReadStart, Result.Start));
    if (!Gap || Gap->getAPInt().abs().uge(MaxStepBytes) ||
        is_contained(S.StartBlocks, Store.getParent()))
      return false;
    int64_t Offset = Gap->getAPInt().getSExtValue();
    return std::max(Offset + BytesOf(Load), Result.Bytes) - std::min<int64_t>(Offset, 0) <=
           std::abs(Result.StepBytes);
  };
  for (BasicBlock *Block : S.OuterBlocks)
    for (Instruction &I : *Block)
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load && S.Needed.contains(Load) && !AreApart(Load) && !StaysInOwnElement(Load))
        Result.MayReach.push_back(Load);
  if (Result.MayReach.empty())
    return std::nullopt;
  if (!IsStepped) {
    std::string Name = findArrayName(Store, nullptr);
    return Refusal{"Overlap",
                   "the store" + (Name.empty() ? "" : " to '" + Name + "'") +
                       " has no constant step, so it may change what a later search reads; "
                       "declare the pointers restrict",
                   Store.getDebugLoc()};
  }
  S.Stores.push_back(std::move(Result));
  return std::nullopt;
}

static bool isRegular(const Loop &L) {
  return L.getLoopPredecessor() && L.getLoopLatch() &&
         isa<BranchInst>(L.getLoopPredecessor()->getTerminator()) &&
         isa<BranchInst>(L.getLoopLatch()->getTerminator()) && pred_size(L.getHeader()) == 2;
}

OrRefusal<SearchLoop> SearchFinder::run() {
  S.Outer = &L;
  S.Inner = L.getSubLoops().front();
  Refusal Uncounted{"Bound", "the number of searches is not known when they start",
                    L.getStartLoc()};
  if (!isRegular(L) || !isRegular(*S.Inner) || L.getExitingBlock() != L.getLoopLatch() ||
      S.Inner->contains(L.getLoopLatch()) ||
      L.getHeader()->getDataLayout().getPointerSizeInBits() != 64)
    return Uncounted;
  if (MaybeRefusal Reason = checkInstructions())
    return *Reason;
  findBlocks();
  // A jump into the middle of a cycle makes one that LoopInfo does not see.
  for (BasicBlock *Block : S.OuterBlocks)
    for (BasicBlock *To : successors(Block))
      if (L.contains(To) && !Facts.Loops.isLoopHeader(To) &&
          Facts.Position.lookup(To) <= Facts.Position.lookup(Block))
        return Refusal{"ControlFlow", "a jump leads into the middle of an inner loop"};
  S.BackEdges = Evolution.getBackedgeTakenCount(&L);
  if (!isKnownAhead(S.BackEdges) || Evolution.getTypeSizeInBits(S.BackEdges->getType()) > 64)
    return Uncounted;
  S.IsCounted = Evolution.hasLoopInvariantBackedgeTakenCount(S.Inner);
  if (MaybeRefusal Reason = findNeeded())
    return *Reason;
  findFarLoads();
  for (BasicBlock *Block : S.OuterBlocks)
    for (Instruction &I : *Block)
      if (auto *Store = dyn_cast<StoreInst>(&I))
        if (MaybeRefusal Reason = addStore(*Store))
          return *Reason;
  return std::move(S);
}

OrRefusal<SearchLoop> findSearch(Loop &L, const FunctionFacts &Facts, ScalarEvolution &Evolution,
                                 AAResults &Aliases) {
  return SearchFinder(L, Facts, Evolution, Aliases).run();
}

} // namespace weft
