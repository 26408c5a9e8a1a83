#include "weft/Cost/SearchPrice.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace weft {

/// A load whose address comes from data is priced as a hit in L2.
constexpr double ChasedLoadCycles = 14;
/// Instructions that pick a search and note whether it goes on; and those for each of its values.
constexpr double BookkeepingInstructions = 6, InstructionsPerState = 3;
constexpr double LeastGain = 1.5;
/// A search in a group starts twice and repeats its last step, which short ones do not repay.
constexpr unsigned LeastSteps = 6;

/// The cycles from \p Phi to its next value; negative if that does not depend on it.
static double cycleThrough(const PHINode &Phi, const SearchLoop &S, const Machine &Core,
                           double LoadCycles) {
  DenseMap<const Value *, double> Ready{{&Phi, 0}};
  for (const BasicBlock *Block : S.InnerBlocks)
    for (const Instruction &I : *Block) {
      if (isa<PHINode>(I) && Block == S.Inner->getHeader())
        continue;
      SmallVector<const Value *> Awaited(I.operand_values());
      // A merge waits for the branches before it, as a select waits for its condition.
      if (isa<PHINode>(I))
        for (const BasicBlock *Earlier : S.InnerBlocks)
          if (!S.Inner->isLoopExiting(Earlier))
            Awaited.push_back(Earlier->getTerminator());
      double Own = isa<LoadInst>(I) ? LoadCycles : Core.timingOf(I).Latency;
      for (const Value *Operand : Awaited)
        if (auto Known = Ready.find(Operand); Known != Ready.end()) {
          double Time = Known->second + Own;
          Ready[&I] = std::max(Ready.lookup(&I), Time);
        }
    }
  auto Next = Ready.find(Phi.getIncomingValueForBlock(S.Inner->getLoopLatch()));
  return Next == Ready.end() ? -1 : Next->second;
}

static double longestCycle(const SearchLoop &S, const Machine &Core, double LoadCycles) {
  double Longest = 0;
  for (const PHINode &Phi : S.Inner->getHeader()->phis())
    Longest = std::max(Longest, cycleThrough(Phi, S, Core, LoadCycles));
  return Longest;
}

/// Whether \p I has a cheap vector form that may run in lanes which would have skipped it.
static bool fitsLanes(const Instruction &I) {
  auto IsElement = [](const Value *V) {
    Type *T = V->getType();
    return T->isFloatTy() || T->isDoubleTy() ||
           (T->isIntegerTy() && is_contained({1U, 8U, 16U, 32U, 64U}, T->getIntegerBitWidth()));
  };
  if (isa<BranchInst>(I))
    return true;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return IsElement(&I) && is_contained({Intrinsic::fmuladd, Intrinsic::fma, Intrinsic::fabs,
                                          Intrinsic::sqrt, Intrinsic::copysign, Intrinsic::smin,
                                          Intrinsic::smax, Intrinsic::umin, Intrinsic::umax},
                                         Call->getIntrinsicID());
  return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, PHINode>(I) &&
         !I.isIntDivRem() && I.getOpcode() != Instruction::FRem && IsElement(&I) &&
         all_of(I.operand_values(), IsElement);
}

OrRefusal<Interleaving> chooseInterleaving(const SearchLoop &S, const Machine &Core,
                                           bool IsForced) {
  double Issue = 0, States = 0;
  int64_t WidestBytes = 4;
  bool FitsLanes = true;
  for (const BasicBlock *Block : S.InnerBlocks)
    for (const Instruction &I : *Block) {
      if (!S.Needed.contains(&I))
        continue;
      States += isa<PHINode>(I) && Block == S.Inner->getHeader();
      Issue += isa<PHINode, GetElementPtrInst>(I) ? 0 : Core.timingOf(I).Issue;
      FitsLanes &= fitsLanes(I);
      for (const Value *Operand : I.operands())
        WidestBytes = std::max<int64_t>(WidestBytes, Operand->getType()->getScalarSizeInBits() / 8);
    }
  double Latency = longestCycle(S, Core, ChasedLoadCycles);
  bool ChasesLoads = Latency > longestCycle(S, Core, 0);

  Interleaving Result;
  double Cycles = 0;
  if (FitsLanes && States > 0) {
    // A vector runs until its longest search ends, so about half of its lanes are idle.
    Issue += States * Timing().Issue * 2;
    Result.Lanes = std::min<int64_t>(PowerOf2Ceil(Core.lanesOf(WidestBytes)), SearchGroup / 4);
    Result.Vectors = Latency > 2 * Issue ? 4 : 2;
    Cycles = 2 * std::max(Latency / Result.Vectors, Issue) / Result.Lanes;
  } else {
    Cycles = Issue + Timing().Issue * (BookkeepingInstructions + States * InstructionsPerState +
                                       double(S.Inputs.size()));
  }
  if (IsForced)
    return Result;
  // Counted loops of arithmetic are the planner's.
  if (Latency < LeastGain * Cycles || (S.IsCounted && !ChasesLoads))
    return Refusal{"NoGain", "one search already keeps the core busy"};
  Result.LeastSearches = SearchGroup;
  Result.LeastSteps = LeastSteps;
  Result.CachedBytes = 4 * Core.L2Bytes;
  return Result;
}

} // namespace weft
