#include "weft/Model/Build.h"
#include "Instructions.h"
#include "Stages.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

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

/// Whether \p Test is true just where some strides are one element, and the code after \p Strided
/// multiplies by them. flang makes such a pair of versions for assumed-shape arrays.
static bool testsForUnitStride(Value *Test, const BasicBlockEdge &Strided,
                               const DominatorTree &Dominators) {
  Value *A = nullptr, *B = nullptr;
  if (match(Test, m_LogicalAnd(m_Value(A), m_Value(B))))
    return testsForUnitStride(A, Strided, Dominators) && testsForUnitStride(B, Strided, Dominators);
  return match(Test, m_SpecificICmp(CmpInst::ICMP_EQ, m_Value(A), m_Power2())) &&
         isa<LoadInst>(A) && any_of(A->uses(), [&](const Use &U) {
           return isa<MulOperator>(U.getUser()) && Dominators.dominates(Strided, U);
         });
}

uint64_t FunctionFacts::loopWeight(BasicBlock *From, BasicBlock *To) const {
  auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  if (Branch && Branch->isConditional() && To != Branch->getSuccessor(0) &&
      testsForUnitStride(Branch->getCondition(), {From, To}, Dominators))
    return 0;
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

static MaybeRefusal runStages(Nest &N, Loop &First, Loop &Last, const FunctionFacts &Facts,
                              bool IsForPeople) {
  Trace T;
  if (MaybeRefusal Reason = traceRegion(N, T, First, Last, Facts, IsForPeople))
    return Reason;
  findSureAccesses(T);
  if (MaybeRefusal Reason = recoverShapes(N, T))
    return Reason;
  resolveScalars(N, T);
  if (IsForPeople)
    return listAccesses(N, T);
  mergeStores(N, T);
  if (MaybeRefusal Reason = buildStatements(N, T))
    return Reason;
  placeAccumulators(N);
  privatizeScratchArrays(N);
  finishStatements(N);
  return std::nullopt;
}

static OrRefusal<std::unique_ptr<Nest>> build(Loop &First, Loop &Last, const FunctionFacts &Facts,
                                              uint64_t IslQuota, bool IsForPeople) {
  if (MaybeRefusal Reason = prescan(First, Facts))
    return *Reason;
  auto N = std::make_unique<Nest>(IslQuota);
  N->Where.Loops = {&First};
  MaybeRefusal Reason = runStages(*N, First, Last, Facts, IsForPeople);
  if (N->Isl.hasFailed())
    return quotaRefusal();
  if (Reason)
    return *Reason;
  N->Isl.renewQuota();
  return N;
}

OrRefusal<std::unique_ptr<Nest>> buildNest(Loop &First, Loop &Last, const FunctionFacts &Facts,
                                           uint64_t IslQuota) {
  return build(First, Last, Facts, IslQuota, /*IsForPeople=*/false);
}

OrRefusal<std::unique_ptr<Nest>> buildAccessNest(Loop &L, const FunctionFacts &Facts,
                                                 uint64_t IslQuota) {
  return build(L, L, Facts, IslQuota, /*IsForPeople=*/true);
}

} // namespace weft
