#include "weft/Model/Build.h"
#include "Instructions.h"
#include "Stages.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;

namespace weft {

FunctionFacts::FunctionFacts(Function &F, const TargetLibraryInfo &Library)
    : Library(Library), Dominators(F), Loops(Dominators) {
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    Position.try_emplace(Block, Position.size());
}

std::vector<Loop *> FunctionFacts::loopsIn(const Loop *Parent) const {
  std::vector<Loop *> Result = Parent ? Parent->getSubLoops() : Loops.getTopLevelLoops();
  sort(Result, [&](const Loop *A, const Loop *B) {
    return Position.lookup(A->getHeader()) < Position.lookup(B->getHeader());
  });
  return Result;
}

uint64_t FunctionFacts::loopWeight(BasicBlock *From, BasicBlock *To) const {
  const Loop *Parent = Loops.getLoopFor(From);
  uint64_t Weight = 0;
  for (const Loop *L : Parent ? Parent->getSubLoops() : Loops.getTopLevelLoops())
    if (Dominators.dominates(BasicBlockEdge(From, To), L->getHeader()))
      for (const Loop *Inner : L->getLoopsInPreorder())
        Weight += uint64_t(1) << 3 * std::min(Inner->getLoopDepth(), 16U);
  return Weight;
}

unsigned heightOf(const Loop &L) {
  unsigned Height = 0;
  for (const Loop *Inner : L)
    Height = std::max(Height, heightOf(*Inner));
  return Height + 1;
}

using LastStages = function_ref<MaybeRefusal(Nest &, Trace &)>;

static MaybeRefusal runStages(Nest &N, Loop &First, Loop &Last, const FunctionFacts &Facts,
                              LastStages Finish) {
  Trace T;
  if (MaybeRefusal Reason = traceRegion(N, T, First, Last, Facts))
    return Reason;
  if (MaybeRefusal Reason = recoverShapes(N, T))
    return Reason;
  resolveScalars(N, T);
  return Finish(N, T);
}

static OrRefusal<std::unique_ptr<Nest>> build(Loop &First, Loop &Last, const FunctionFacts &Facts,
                                              uint64_t IslQuota, LastStages Finish) {
  if (MaybeRefusal Reason = prescan(First, Facts))
    return *Reason;
  auto N = std::make_unique<Nest>(IslQuota);
  N->Where.Loops = {&First};
  MaybeRefusal Reason = runStages(*N, First, Last, Facts, Finish);
  if (N->Isl.hasFailed())
    return quotaRefusal();
  if (Reason)
    return *Reason;
  N->Isl.renewQuota();
  return N;
}

OrRefusal<std::unique_ptr<Nest>> buildNest(Loop &First, Loop &Last, const FunctionFacts &Facts,
                                           uint64_t IslQuota) {
  return build(First, Last, Facts, IslQuota, [](Nest &N, Trace &T) {
    if (MaybeRefusal Reason = buildStatements(N, T))
      return Reason;
    placeAccumulators(N);
    privatizeScratchArrays(N);
    finishStatements(N);
    return MaybeRefusal();
  });
}

OrRefusal<std::unique_ptr<Nest>> buildAccessNest(Loop &L, const FunctionFacts &Facts,
                                                 uint64_t IslQuota) {
  return build(L, L, Facts, IslQuota, listAccesses);
}

} // namespace weft
