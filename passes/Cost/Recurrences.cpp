// Builds the graph of waits among the instructions of an innermost loop.
//
// Unoptimized IR should get the answer that its machine code would, so address arithmetic is free
// and a cell that LICM or GVN would keep in a register costs nothing to store and reload.
#include "weft/Cost/Recurrences.h"
#include "weft/Cost/Bounds.h"
#include "llvm/Analysis/PostDominators.h"

using namespace llvm;

namespace weft {
namespace {

class WaitGraph {
public:
  WaitGraph(const Loop &L, const FunctionFacts &Facts, const PostDominatorTree &Later,
            const Machine &Core);

  /// Adds the waits of loads for stores, either those that certainly occur or the others.
  void addMemory(const NestReport &Report, unsigned LoopId, bool Certain);
  Recurrence findCritical() const;
  double throughput() const;

private:
  void add(const Value *From, const Instruction &To, RecurrenceStep::LinkType Link, double Latency,
           int64_t Iterations = 0);
  void addOperands(const Instruction &I);
  void addControl(const BasicBlock &Fork, const PostDominatorTree &Later);
  bool isFree(const Instruction &I) const;

  const Loop &L;
  const FunctionFacts &Facts;
  const Machine &Core;
  std::vector<const Instruction *> Body;
  DenseMap<const Value *, unsigned> Places;
  std::vector<Wait> Waits;
  std::vector<RecurrenceStep::LinkType> Links;
  SmallPtrSet<const Instruction *, 4> InRegisters;
};

} // namespace

WaitGraph::WaitGraph(const Loop &L, const FunctionFacts &Facts, const PostDominatorTree &Later,
                     const Machine &Core)
    : L(L), Facts(Facts), Core(Core) {
  SmallVector<const BasicBlock *> Blocks(L.blocks());
  sort(Blocks, [&](const BasicBlock *A, const BasicBlock *B) {
    return Facts.Position.lookup(A) < Facts.Position.lookup(B);
  });
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block) {
      Places[&I] = Body.size();
      Body.push_back(&I);
    }
  for (const Instruction *I : Body)
    addOperands(*I);
  for (const BasicBlock *Block : Blocks)
    if (isa<BranchInst, SwitchInst>(Block->getTerminator()) &&
        Block->getTerminator()->getNumSuccessors() > 1)
      addControl(*Block, Later);
}

void WaitGraph::add(const Value *From, const Instruction &To, RecurrenceStep::LinkType Link,
                    double Latency, int64_t Iterations) {
  auto Source = Places.find(From);
  if (Source == Places.end())
    return;
  // Whatever leads backward in the body comes from an earlier iteration.
  unsigned Sink = Places.lookup(&To);
  Waits.push_back(
      {Source->second, Sink, Latency, std::max<int64_t>(Iterations, Source->second >= Sink)});
  Links.push_back(Link);
}

/// Addressing modes and extending loads absorb these, or the compiler deletes them.
bool WaitGraph::isFree(const Instruction &I) const {
  if (isa<GetElementPtrInst>(I))
    return none_of(I.users(), IsaPred<PHINode>);
  const auto *Marker = dyn_cast<IntrinsicInst>(&I);
  return isa<PHINode, ZExtInst, SExtInst, PtrToIntInst, IntToPtrInst>(I) ||
         (Marker && Marker->isAssumeLikeIntrinsic());
}

void WaitGraph::addOperands(const Instruction &I) {
  double Latency = isa<LoadInst>(I)                 ? LoadLatency
                   : isFree(I) || isa<StoreInst>(I) ? 0
                                                    : Core.timingOf(I).Latency;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsSplit = Call && Call->getIntrinsicID() == Intrinsic::fmuladd && !Core.HasFusedMultiplyAdd;
  for (const Use &Operand : I.operands())
    add(Operand, I, RecurrenceStep::Register,
        IsSplit && Operand.getOperandNo() == 2 ? Core.AddLatency : Latency);
}

/// A store waits for the branches that decide whether it runs, and a phi for the one it undoes.
void WaitGraph::addControl(const BasicBlock &Fork, const PostDominatorTree &Later) {
  const Instruction &Branch = *Fork.getTerminator();
  const Value *Condition = Branch.getOperand(0);
  for (const Instruction *I : drop_begin(Body, Places.lookup(&Branch) + 1)) {
    const BasicBlock *Block = I->getParent();
    if (isa<StoreInst>(I) && !Later.dominates(Block, &Fork) &&
        any_of(successors(&Fork),
               [&](const BasicBlock *Next) { return Later.dominates(Block, Next); }))
      add(Condition, *I, RecurrenceStep::Control, 0);
    else if (isa<PHINode>(I) && I->getNumOperands() > 1 &&
             Facts.Dominators.getNode(Block)->getIDom()->getBlock() == &Fork)
      add(Condition, *I, RecurrenceStep::Control, Timing().Latency);
  }
}

void WaitGraph::addMemory(const NestReport &Report, unsigned LoopId, bool Certain) {
  auto IsHere = [&](const ReportedDependence &D) {
    return D.Basis != ReportedDependence::Variable && !D.Loops.empty() &&
           D.Loops.back() == LoopId && (!D.Depth || *D.Depth + 1 >= D.Loops.size());
  };
  // A constant distance counts even under a branch on data, since the branch may always be taken.
  auto IsCertain = [](const ReportedDependence &D) {
    return D.Basis == ReportedDependence::Subscripts &&
           (D.Depth == D.Loops.size() ? D.IsPrecise : D.Nearest.has_value());
  };
  SmallDenseSet<unsigned> Entangled;
  for (const ReportedDependence &D : Report.Dependences)
    if (IsHere(D) && !D.IsPrecise)
      for (unsigned End : {D.From, D.To})
        Entangled.insert(End);

  for (const ReportedDependence &D : Report.Dependences) {
    const Instruction *Store = Report.Accesses[D.From].Source, *Load = Report.Accesses[D.To].Source;
    if (D.Kind != DependenceKind::Flow || !IsHere(D) || IsCertain(D) != Certain ||
        !isa<LoadInst>(Load) || !L.contains(Load))
      continue;
    int64_t Iterations = D.Nearest.value_or(D.Depth == D.Loops.size() - 1);
    bool IsKept =
        Certain && Iterations <= 1 && !Entangled.contains(D.From) && !Entangled.contains(D.To);
    add(Store, *Load, IsKept ? RecurrenceStep::Register : RecurrenceStep::Memory,
        IsKept ? 0 : Core.ForwardLatency, Iterations);
    if (IsKept)
      InRegisters.insert(Load);
  }
}

Recurrence WaitGraph::findCritical() const {
  CriticalCycle Cycle = findCriticalCycle(Body.size(), Waits);
  std::ranges::rotate(Cycle.Waits, std::ranges::min_element(
                                       Cycle.Waits, {}, [&](unsigned W) { return Waits[W].To; }));
  Recurrence Result{{}, Cycle.cyclesPerIteration()};
  for (unsigned W : Cycle.Waits)
    Result.Steps.push_back({Body[Waits[W].To], Links[W], Waits[W].Latency, Waits[W].Iterations});
  return Result;
}

double WaitGraph::throughput() const {
  // Subscripts become pointers that step, and what never changes leaves the loop.
  SmallPtrSet<const Value *, 32> Needed, Varying;
  for (const Instruction *I : Body)
    if (isa<PHINode>(I) || I->mayReadOrWriteMemory() ||
        any_of(I->operands(), [&](const Value *V) { return Varying.contains(V); }))
      Varying.insert(I);
  Work Total;
  for (const Instruction *I : reverse(Body)) {
    bool IsRoot =
        I->mayHaveSideEffects() || isa<LoadInst>(I) || I->isTerminator() ||
        any_of(I->users(), [&](const User *U) { return isa<PHINode>(U) || !Places.contains(U); });
    if (!Varying.contains(I) || (!IsRoot && !Needed.contains(I)) || InRegisters.contains(I))
      continue;
    for (const Value *Operand : I->operands())
      if (Operand != getLoadStorePointerOperand(I))
        Needed.insert(Operand);
    if (isa<LoadInst>(I))
      Total += {.Loads = 1, .Instructions = 1};
    else if (isa<StoreInst>(I))
      Total += {.Stores = 1, .Instructions = 1};
    else if (Timing T = Core.timingOf(*I); !isFree(*I) && !I->isTerminator())
      Total += {.Arithmetic = T.Issue, .Instructions = T.Latency > 0 ? 1.0 : 0.0};
  }
  // A core takes at most one backward branch in a cycle.
  return std::max(1.0, Total.cycles());
}

std::vector<LoopRecurrence> findRecurrences(Function &F, NestInfo &Info, const Machine &Core) {
  std::vector<LoopRecurrence> Result;
  PostDominatorTree Later(F);
  for (const NestReport &Report : Info.reports())
    for (auto [Id, Verdict] : enumerate(Report.Loops)) {
      if (!Verdict.Source || !Verdict.Source->isInnermost())
        continue;
      WaitGraph Graph(*Verdict.Source, Info.facts(), Later, Core);
      Graph.addMemory(Report, Id, /*Certain=*/true);
      Recurrence Critical = Graph.findCritical();
      Graph.addMemory(Report, Id, /*Certain=*/false);
      Result.push_back({&Verdict, Critical, Graph.findCritical(), Graph.throughput()});
    }
  return Result;
}

} // namespace weft
