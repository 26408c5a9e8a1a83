#include "Searches.h"
#include "Directives.h"
#include "weft/Analysis/Rounding.h"
#include "weft/CodeGen/Interleave.h"
#include "weft/Cost/SearchPrice.h"
#include "llvm/Analysis/AssumptionCache.h"

using namespace llvm;

namespace weft {

SearchPipeline::SearchPipeline(Loop &L, const FunctionFacts &Facts,
                               FunctionAnalysisManager &Analyses, const Machine &Core,
                               const Options &Opts)
    : L(L), Facts(Facts), Analyses(Analyses), Core(Core), Opts(Opts) {}

/// Whether an exit test of the loop inside \p L depends on what that loop loads by its own state.
static bool endsOnData(const Loop &L) {
  const Loop &Inner = *L.getSubLoops().front();
  SmallVector<BasicBlock *> Exiting;
  Inner.getExitingBlocks(Exiting);
  SmallSetVector<const Instruction *, 16> Used;
  for (const BasicBlock *Block : Exiting)
    Used.insert(Block->getTerminator());
  for (size_t I = 0; I < Used.size(); ++I)
    for (const Value *Operand : Used[I]->operands())
      if (!Inner.isLoopInvariant(Operand))
        Used.insert(cast<Instruction>(Operand));
  return any_of(Used, [&](const Instruction *I) {
    const auto *Load = dyn_cast<LoadInst>(I);
    return Load && !Inner.isLoopInvariant(Load->getPointerOperand());
  });
}

MaybeRefusal SearchPipeline::decide(bool IsRequested) {
  if (!looksLikeSearch(L) ||
      (!IsRequested && !Opts.allowsStep(stepName(StepKind::Interleave).str())))
    return Refusal{"Shape", "the loop must hold one inner loop, which writes no memory"};
  Function &F = *L.getHeader()->getParent();
  // ScalarEvolution changes neither the tree nor the loops.
  Evolution.emplace(
      F, Analyses.getResult<TargetLibraryAnalysis>(F), Analyses.getResult<AssumptionAnalysis>(F),
      const_cast<DominatorTree &>(Facts.Dominators), const_cast<LoopInfo &>(Facts.Loops));
  OrRefusal<SearchLoop> Model = findSearch(L, Facts, *Evolution, Analyses.getResult<AAManager>(F));
  if (!Model) {
    // These two are found only once all else fits, and say more than the model's refusal would.
    StringRef Kind = Model.refusal().Kind;
    DependsOnData = (Kind == "Overlap" || Kind == "Dependence") && endsOnData(L);
    return Model.refusal();
  }
  Found = std::move(*Model);
  // LLVM vectorizes no sum in a loop that ends on data.
  if (MaybeRefusal Reason = Found.IsCounted ? checkRoundingIsSettled(&L, Core) : std::nullopt)
    return Reason;
  OrRefusal<Interleaving> Chosen =
      chooseInterleaving(Found, Core, IsRequested || (Opts.Eager && !Found.IsCounted));
  if (!Chosen)
    return Chosen.refusal();
  How = *Chosen;
  return std::nullopt;
}

std::string SearchPipeline::summary() const {
  std::string Text = "interleaved " + utostr(SearchGroup) + " searches";
  if (How.Lanes)
    Text += " in " + utostr(How.Vectors) + " vectors of " + utostr(How.Lanes) + " lanes";
  if (How.LeastSearches)
    Text += " (from " + utostr(How.LeastSearches + 1) + " searches of " + utostr(How.LeastSteps) +
            " steps)";
  return Text;
}

Function &SearchPipeline::emit() {
  Function &Generated = *emitInterleaved(Found, How, *Evolution, Core, Opts);
  Evolution.reset();
  setFinalMark(L);
  return Generated;
}

} // namespace weft
