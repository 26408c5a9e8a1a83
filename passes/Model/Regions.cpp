#include "weft/Model/Regions.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft {

constexpr unsigned MaxBlocksBetween = 16, MaxBoundValues = 64, MaxGuardDepth = 4;
/// A test of a size against more than this chooses an algorithm; it does not skip an empty loop.
constexpr unsigned MaxMargin = 8;

std::vector<Loop *> findSuccessors(const Loop &L, const FunctionFacts &Facts, unsigned Most) {
  std::vector<Loop *> Found;
  BasicBlock *Block = L.getUniqueExitBlock();
  for (unsigned Steps = 0; Block && Steps < MaxBlocksBetween && Found.size() < Most; ++Steps) {
    Loop *Inside = Facts.Loops.getLoopFor(Block);
    if (Facts.Position.lookup(Block) <=
        Facts.Position.lookup((Found.empty() ? &L : Found.back())->getHeader()))
      break;
    if (Inside != L.getParentLoop()) {
      if (!Inside || Inside->getParentLoop() != L.getParentLoop())
        break;
      Found.push_back(Inside);
      Block = Inside->getUniqueExitBlock();
      Steps = 0;
      continue;
    }
    // Of a guard's two ways, the one with more loops; failing that, the one that skips less.
    BasicBlock *From = std::exchange(Block, nullptr);
    auto Rank = [&](BasicBlock *To) {
      return std::pair(Facts.loopWeight(From, To), -int64_t(Facts.Position.lookup(To)));
    };
    for (BasicBlock *To : successors(From))
      Block = !Block || Rank(To) > Rank(Block) ? To : Block;
  }
  return Found;
}

/// The objects whose addresses change in the innermost loops of the nest \p L.
static SmallPtrSet<const Value *, 8> sweptObjects(const Loop &L) {
  SmallPtrSet<const Value *, 8> Objects;
  for (const Loop *Inner : L.getLoopsInPreorder())
    if (Inner != &L && Inner->isInnermost())
      for (const BasicBlock *Block : Inner->blocks())
        for (const Instruction &I : *Block)
          if (const Value *Pointer = getLoadStorePointerOperand(&I);
              Pointer && !Inner->isLoopInvariant(Pointer))
            Objects.insert(getUnderlyingObject(Pointer, /*MaxLookup=*/20));
  return Objects;
}

size_t countWorthFusing(const Loop &L, ArrayRef<Loop *> Following) {
  SmallPtrSet<const Value *, 8> Swept = sweptObjects(L);
  size_t Count = 0;
  for (auto [Index, Next] : enumerate(Following)) {
    SmallPtrSet<const Value *, 8> Own = sweptObjects(*Next);
    if (Next->isInnermost())
      continue;
    if (heightOf(*Next) != heightOf(L) ||
        none_of(Own, [&](const Value *Object) { return Swept.contains(Object); }))
      break;
    Swept.insert(Own.begin(), Own.end());
    Count = Index + 1;
  }
  return Count;
}

using Inputs = SmallPtrSet<const Value *, 8>;

/// The values that \p Work is computed from, looking through the counters of \p L.
static Inputs inputsOf(SmallVector<const Value *> Work, const Loop *L = nullptr) {
  Inputs Seen, Found;
  while (!Work.empty() && Seen.size() < MaxBoundValues) {
    const Value *V = Work.pop_back_val();
    if (isa<Constant>(V) || !Seen.insert(V).second)
      continue;
    const auto *I = dyn_cast<Instruction>(V);
    if (I &&
        (isa<CastInst, BinaryOperator, CmpInst, FreezeInst, GetElementPtrInst, MinMaxIntrinsic>(
             I) ||
         (L && isa<PHINode>(I) && I->getParent() == L->getHeader())))
      append_range(Work, I->operand_values());
    else
      Found.insert(V);
  }
  return Found;
}

/// Whether \p Condition being \p Outcome says only that loops inside \p Nest run.
static bool entersInnerLoops(const Value *Condition, bool Outcome, const Loop &Nest,
                             unsigned Depth = 0) {
  const Value *X = nullptr, *Y = nullptr;
  if (const auto *Frozen = dyn_cast<FreezeInst>(Condition))
    Condition = Frozen->getOperand(0);
  if (Outcome ? match(Condition, m_LogicalAnd(m_Value(X), m_Value(Y)))
              : match(Condition, m_LogicalOr(m_Value(X), m_Value(Y))))
    return Depth < MaxGuardDepth && entersInnerLoops(X, Outcome, Nest, Depth + 1) &&
           entersInnerLoops(Y, Outcome, Nest, Depth + 1);
  const auto *Test = dyn_cast<ICmpInst>(Condition);
  if (!Test)
    return false;
  CmpInst::Predicate Holds = Outcome ? Test->getPredicate() : Test->getInversePredicate();
  if (const auto *Least = dyn_cast<ConstantInt>(Test->getOperand(1))) {
    APInt Large = APInt::getSignedMaxValue(Least->getBitWidth());
    if (Least->getValue().abs().ugt(MaxMargin) ||
        !ICmpInst::compare(Large, Least->getValue(), Holds))
      return false;
  } else if (Holds == CmpInst::ICMP_EQ) {
    return false;
  }
  Inputs Tested = inputsOf({Test});
  SmallVector<const Loop *> All = Nest.getLoopsInPreorder();
  return any_of(drop_begin(All), [&](const Loop *Inner) {
    SmallVector<BasicBlock *> Exiting;
    Inner->getExitingBlocks(Exiting);
    SmallVector<const Value *> Exits;
    for (const BasicBlock *Block : Exiting)
      if (const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator()))
        Exits.push_back(Branch->getOperand(0));
    return set_is_subset(Tested, inputsOf(Exits, Inner));
  });
}

// Copies of a loop share its metadata, but that is no sign of them: the inliner renews it under -g
// and shares it between calls otherwise.
std::vector<const Loop *> findColdCopies(const FunctionFacts &Facts) {
  std::vector<const Loop *> Cold;
  auto SizeOf = [](const Loop *L) { return L->getLoopsInPreorder().size(); };
  for (const BasicBlock &Block : *Facts.Dominators.getRoot()->getParent()) {
    const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Branch || Branch->isUnconditional() || !Facts.Position.contains(&Block))
      continue;
    const Loop *Parent = Facts.Loops.getLoopFor(&Block);
    std::array<SmallVector<const Loop *>, 2> Behind;
    for (const Loop *L : Parent ? Parent->getSubLoops() : Facts.Loops.getTopLevelLoops())
      for (bool Outcome : {false, true})
        if (Facts.Dominators.dominates({&Block, Branch->getSuccessor(!Outcome)}, L->getHeader()))
          Behind[Outcome].push_back(L);
    for (bool Outcome : {false, true})
      for (const Loop *L : Behind[!Outcome])
        if (any_of(Behind[Outcome], [&](const Loop *Whole) {
              return SizeOf(L) < SizeOf(Whole) &&
                     entersInnerLoops(Branch->getCondition(), Outcome, *Whole);
            }))
          Cold.push_back(L);
  }
  return Cold;
}

} // namespace weft
