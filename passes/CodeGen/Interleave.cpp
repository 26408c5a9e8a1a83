#include "weft/CodeGen/Interleave.h"
#include "Outline.h"
#include "SearchEmitter.h"
#include "weft/Support/Compatibility.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;

namespace weft {

/// Computes the expressions of \p S before its loop.
static DenseMap<const SCEV *, Value *> expand(const SearchLoop &S, ScalarEvolution &Evolution) {
  Instruction *Before = S.Outer->getLoopPredecessor()->getTerminator();
  SCEVExpander Expander(Evolution, "weft", /*PreserveLCSSA=*/false);
  DenseMap<const SCEV *, Value *> Expanded;
  auto Add = [&](const SCEV *E) { Expanded[E] = Expander.expandCodeFor(E, E->getType(), Before); };
  Add(S.BackEdges);
  for (const SCEV *Step : make_second_range(S.Steps))
    Add(Step);
  for (const SteppedStore &Store : S.Stores)
    Add(Store.Start);
  return Expanded;
}

Function *emitInterleaved(const SearchLoop &S, const Interleaving &How, ScalarEvolution &Evolution,
                          const Machine &Core, const Options &Opts) {
  BasicBlock *Header = S.Outer->getHeader(), *Before = S.Outer->getLoopPredecessor();
  Function &F = *Header->getParent();
  LLVMContext &C = F.getContext();
  DenseMap<const SCEV *, Value *> Expanded = expand(S, Evolution);
  Value *BackEdges = Expanded[S.BackEdges];

  Constant *Counter = nullptr;
  if (!Opts.CounterSymbol.empty()) {
    Counter = F.getParent()->getOrInsertGlobal(Opts.CounterSymbol, Type::getInt64Ty(C));
    F.setMemoryEffects(MemoryEffects::unknown());
  }
  auto Types = map_to_vector(Header->phis(), [](const PHINode &Phi) { return Phi.getType(); });
  Function *Draft = createDraft(F, StructType::get(C, Types), S.Outer->getStartLoc());
  SearchEmitter(S, How, *Draft, std::move(Expanded), Counter).emit();
  SmallVector<Value *> Arguments;
  Function *Generated = finishDraft(*Draft, Arguments);
  Generated->addFnAttr("min-legal-vector-width", std::to_string(Core.VectorBits));

  BasicBlock *Test = BasicBlock::Create(C, "weft.test", &F, Header);
  BasicBlock *Call = BasicBlock::Create(C, "weft.call", &F, Header);
  BasicBlock *Rest = BasicBlock::Create(C, "weft.original", &F, Header);
  Before->getTerminator()->replaceSuccessorWith(Header, Test);
  Header->replacePhiUsesWith(Before, Rest);
  IRBuilder<> B(Test);
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(C, 0, 0, Scope));
  B.CreateCondBr(B.CreateICmpUGE(B.CreateZExt(BackEdges, B.getInt64Ty()),
                                 B.getInt64(std::max(How.LeastSearches, 1U))),
                 Call, Rest);
  B.SetInsertPoint(Call);
  Value *Results = B.CreateCall(Generated, Arguments);
  for (auto [Index, Phi] : enumerate(Header->phis())) {
    PHINode *First = PHINode::Create(Phi.getType(), 2, "", Rest);
    First->addIncoming(Phi.getIncomingValueForBlock(Rest), Test);
    First->addIncoming(B.CreateExtractValue(Results, Index), Call);
    Phi.setIncomingValueForBlock(Rest, First);
  }
  B.CreateBr(Rest);
  B.SetInsertPoint(Rest);
  B.CreateBr(Header);
  return Generated;
}

} // namespace weft
