#include "weft/Analysis/Rounding.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace weft {

/// A multiply-add whose results \p L uses for nothing but their total.
static const Instruction *findFusedSum(const Loop &L) {
  if (!L.isInnermost())
    return nullptr;
  for (const PHINode &Sum : L.getHeader()->phis()) {
    auto KeepsTotal = [&](const User *U) {
      const auto *Store = dyn_cast<StoreInst>(U);
      return U == &Sum || !L.contains(cast<Instruction>(U)) ||
             (Store && L.isLoopInvariant(Store->getPointerOperand()));
    };
    for (const Value *Next : Sum.incoming_values())
      if (const auto *Call = dyn_cast<IntrinsicInst>(Next);
          Call && Call->getIntrinsicID() == Intrinsic::fmuladd && !Call->hasAllowReassoc() &&
          Call->getArgOperand(2) == &Sum && all_of(Call->users(), KeepsTotal))
        return Call;
  }
  return nullptr;
}

MaybeRefusal checkRoundingIsSettled(ArrayRef<Loop *> Loops, const Machine &Core) {
  if (!Core.SplitsFusedSums)
    return std::nullopt;
  for (const Loop *Outer : Loops)
    for (const Loop *L : Outer->getLoopsInPreorder())
      if (const Instruction *Fused = findFusedSum(*L))
        return Refusal{"Rounding",
                       "on this target LLVM decides later whether a sum of products is fused, "
                       "which changes its bits; build with -ffp-contract=off or =fast",
                       Fused->getDebugLoc()};
  return std::nullopt;
}

void keepSumsFused(Function &Generated, const Machine &Core) {
  if (!Core.SplitsFusedSums)
    return;
  LoopInfo Loops{DominatorTree(Generated)};
  for (Loop *L : Loops.getLoopsInPreorder())
    if (findFusedSum(*L))
      addStringMetadataToLoop(L, "llvm.loop.isvectorized", 1);
}

} // namespace weft
