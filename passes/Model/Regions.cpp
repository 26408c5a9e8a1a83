#include "weft/Model/Regions.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace weft {

constexpr unsigned MaxBlocksBetween = 16;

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

std::vector<const Loop *> findColdCopies(const FunctionFacts &Facts) {
  // Copies of a loop keep its metadata. Some loops have any only under -g, which must not matter.
  auto IsProperty = [](const MDOperand &Item) { return !isa<DILocation>(Item); };
  DenseMap<const MDNode *, size_t> MostLoops;
  SmallVector<Loop *> All = Facts.Loops.getLoopsInPreorder();
  for (const Loop *L : All)
    if (const MDNode *Id = L->getLoopID(); Id && any_of(drop_begin(Id->operands()), IsProperty))
      MostLoops[Id] = std::max(MostLoops[Id], L->getLoopsInPreorder().size());
  std::vector<const Loop *> Cold;
  for (const Loop *L : All)
    if (L->getLoopsInPreorder().size() < MostLoops.lookup(L->getLoopID()))
      Cold.push_back(L);
  return Cold;
}

} // namespace weft
