#include "weft/Driver/Pipeline.h"
#include "Agenda.h"
#include "Searches.h"
#include "Tuning.h"
#include "weft/Analysis/Overlap.h"
#include "weft/Analysis/Rounding.h"
#include "weft/CodeGen/Emit.h"
#include "weft/Planner/Planner.h"
#include "weft/Report/Remarks.h"
#include "weft/Report/Suggestions.h"
#include "weft/Support/SourceNames.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;

namespace weft {
namespace {

class Pipeline {
public:
  Pipeline(Function &F, FunctionAnalysisManager &Analyses, const Options &Opts, bool IsDryRun)
      : F(F), Analyses(Analyses), Opts(Opts), IsDryRun(IsDryRun),
        Library(Analyses.getResult<TargetLibraryAnalysis>(F)),
        Core(Machine::describe(F, Analyses.getResult<TargetIRAnalysis>(F), Library, Opts)),
        Report(F, Opts.PrintPlan, /*EmitsRemarks=*/!IsDryRun), Tuned(F) {}

  /// Returns whether it changed the function.
  bool run(ArrayRef<Step> Steps);

private:
  Outcome optimize(const Task &T, NestInfo &Info);
  std::optional<Outcome> interleave(const Task &T, const FunctionFacts &Facts);
  std::optional<Decision> decide(const Task &T, const StepContext &Context);
  Outcome refuse(const Task &T, const Refusal &Reason, Outcome Result = Outcome::NotModelled);
  void finish(Function &Generated, Function *Replaced);

  Function &F;
  FunctionAnalysisManager &Analyses;
  const Options &Opts;
  bool IsDryRun, Changed = false;
  TargetLibraryInfo Library;
  Machine Core;
  Remarks Report;
  Tuning Tuned;
};

} // namespace

/// Whether the nests inside \p N deserve a turn although it was modelled: what hides an array's
/// subscripts, or skips a loop, may lie outside them. A request that names loops means those of
/// \p N.
static bool isVague(const Nest &N, const Task &T) {
  if (T.isPlanned() && any_of(N.Statements, std::mem_fn(&Statement::mayBeSkipped)))
    return true;
  return any_of(N.Arrays, [](const Array &A) { return !A.IsVariable && A.Cells.is_null(); }) &&
         all_of(T.Requests, [](const Step &S) { return S.Loops.empty(); });
}

/// Whether a profile shows that next to no time goes to the loops of \p T.
static bool isCold(const Task &T, Function &F, FunctionAnalysisManager &Analyses) {
  const auto *Profile = Analyses.getResult<ModuleAnalysisManagerFunctionProxy>(F)
                            .getCachedResult<ProfileSummaryAnalysis>(*F.getParent());
  if (!Profile || !Profile->hasProfileSummary())
    return false;
  auto &Frequencies = Analyses.getResult<BlockFrequencyAnalysis>(F);
  return all_of(concat<BasicBlock *const>(T.First->blocks(), T.Last->blocks()),
                [&](const BasicBlock *Block) { return Profile->isColdBlock(Block, &Frequencies); });
}

/// The pipeline: model, analyse, plan, and only then emit.
Outcome Pipeline::optimize(const Task &T, NestInfo &Info) {
  if (T.Earlier.Generated && T.Requests.empty() && !IsDryRun)
    return Outcome::Kept;
  // A pragma speaks for its own loop, so the nests inside it still get their turn.
  if (T.Veto)
    return refuse(T, *T.Veto,
                  T.Veto->Kind == StringRef("Pragma") ? Outcome::NotModelled : Outcome::Kept);
  if (T.isPlanned() && !Opts.Eager && isCold(T, F, Analyses))
    return refuse(T, {"Cold", "the profile shows that it hardly runs"}, Outcome::Kept);
  if (std::optional<Outcome> Result = interleave(T, Info.facts()))
    return *Result;

  OrRefusal<Nest *> Model = Info.nestOf(*T.First, *T.Last);
  if (!Model)
    return refuse(T, Model.refusal());
  Nest &N = **Model;
  if (MaybeRefusal Reason = checkOverlapsAreGuardable(N, Analyses.getResult<AAManager>(F)))
    return refuse(T, *Reason);
  if (MaybeRefusal Reason = checkRoundingIsSettled(N.Where.Loops, Core))
    return refuse(T, *Reason);
  OrRefusal<const Dependences *> Deps = Info.dependencesOf(N);
  if (!Deps)
    return refuse(T, Deps.refusal());

  std::optional<Decision> Decided = decide(T, {N, **Deps, Core, Opts});
  if (!Decided)
    return N.Isl.hasFailed() || isVague(N, T) ? Outcome::NotModelled : Outcome::Kept;

  if (IsDryRun) {
    Report.transformed(N, T.Nest, *Decided);
    return Outcome::Transformed;
  }

  OrRefusal<Function *> Generated = emitPlan(N, *Decided, Core, Opts);
  if (!Generated && std::exchange(Decided->Small, std::nullopt))
    Generated = emitPlan(N, *Decided, Core, Opts);
  if (!Generated)
    return refuse(T, Generated.refusal());
  Report.transformed(N, T.Nest, *Decided);
  setMark(N.Where.Loops, Decided->Chosen.Steps, **Generated);
  finish(**Generated, T.Earlier.Generated);
  return Outcome::Transformed;
}

/// Empty if the loop is no search, or may do better as a Nest.
std::optional<Outcome> Pipeline::interleave(const Task &T, const FunctionFacts &Facts) {
  bool IsRequested = T.Requests.size() == 1 && T.Requests.front().Kind == StepKind::Interleave;
  if (T.First != T.Last || T.Earlier.Generated || !(IsRequested || T.isPlanned()))
    return std::nullopt;
  SearchPipeline Searches(*T.First, Facts, Analyses, Core, Opts);
  if (MaybeRefusal Reason = Searches.decide(IsRequested)) {
    if (IsRequested || Searches.isOnlyASearch())
      return refuse(T, *Reason);
    return std::nullopt;
  }
  Report.interleaved(*T.First, T.Nest, Searches.summary());
  if (!IsDryRun)
    finish(Searches.emit(), nullptr);
  return Outcome::Transformed;
}

/// Reports each refusal itself.
std::optional<Decision> Pipeline::decide(const Task &T, const StepContext &Context) {
  if (T.isPlanned()) {
    OrRefusal<Decision> Chosen =
        Tuned.revise(Context, choosePlan(Context, /*MustFuse=*/T.First != T.Last), T.IsTrial);
    if (Opts.Parallel && (Chosen || T.First == T.Last))
      Chosen = addThreads(std::move(Chosen), Context);
    if (Chosen)
      return std::move(*Chosen);
    if (!T.IsTrial)
      Report.refused(*T.First, T.Nest, Chosen.refusal(), nullptr, &Context.N);
    return std::nullopt;
  }
  ForcedPlan Forced = forcePlan(Context, T.Earlier.Steps, T.Requests);
  for (const auto &[Request, Reason] : Forced.Refused)
    Report.refused(*T.First, T.Nest, Reason, &Request, &Context.N);
  if (!Forced.Result)
    return std::nullopt;
  estimateWork(*Forced.Result, Context);
  // A step that reaches only the fringe of a vague nest would keep it from the nests inside.
  const std::string &Deepest = deepestOf(Forced.Result->Text).Name;
  if (isVague(Context.N, T) && T.First == T.Last && !T.Earlier.Generated &&
      none_of(Forced.Result->Steps, [&](const Step &S) { return S.At == Deepest; })) {
    Report.refused(
        *T.First, T.Nest,
        {"Subscript", "a subscript is not affine, so the nests inside it are taken one by one"},
        nullptr);
    return std::nullopt;
  }
  // A plan in the source is for production, where small sizes must not lose. A pass does as told.
  return T.IsFromSource ? weighPlan(Context, std::move(*Forced.Result))
                        : Decision{{std::move(*Forced.Result)}};
}

Outcome Pipeline::refuse(const Task &T, const Refusal &Reason, Outcome Result) {
  if (!T.IsTrial)
    Report.refused(*T.First, T.Nest, Reason, T.Requests.size() == 1 ? T.Requests.data() : nullptr);
  return Result;
}

/// LLVM's pipeline is past its scalar passes when Weft runs, so the new function gets its own.
void Pipeline::finish(Function &Generated, Function *Replaced) {
  if (Replaced)
    withdrawVersion(*Replaced, Analyses);
  SmallVector<Function *, 3> Parts = partsOf(Generated);
  for (const Function *Touched : concat<Function *>(SmallVector<Function *>{&F}, Parts))
    if (Opts.Verify && verifyFunction(*Touched, &errs()))
      report_fatal_error("weft: the IR of '" + Touched->getName() + "' is broken");
  FunctionPassManager Cleanup;
  Cleanup.addPass(SROAPass(SROAOptions::ModifyCFG));
  Cleanup.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Cleanup.addPass(SimplifyCFGPass());
  Cleanup.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
  Cleanup.addPass(GVNPass());
  Cleanup.addPass(DCEPass());
  for (Function *Part : Parts) {
    Cleanup.run(*Part, Analyses);
    keepSumsFused(*Part, Core);
  }
  Changed = true;
}

bool Pipeline::run(ArrayRef<Step> Steps) {
  Annotation Wishes = readAnnotation(F);
  Agenda Nests(F, Analyses, Steps, Wishes);
  Nests.run([&](const Task &T) {
    Outcome Result = optimize(T, Analyses.getResult<NestAnalysis>(F));
    // Only now, since this frees the model that the plan referred to.
    if (Result == Outcome::Transformed && !IsDryRun)
      Analyses.invalidate(F, PreservedAnalyses::none());
    return Result;
  });
  if (Steps.empty() && Wishes.Steps.empty())
    Tuned.reportStale();
  return Changed || Nests.hasChanged();
}

/// Whether \p F may hold a loop that the user wrote and this module emits.
static bool mayHoldNests(const Function &F) {
  return !F.isDeclarationForLinker() && F.size() > 1 && !F.hasFnAttribute(GeneratedAttribute);
}

bool optimizeFunction(Function &F, FunctionAnalysisManager &Analyses, ArrayRef<Step> Steps) {
  if (Steps.empty())
    Tuning::reportMissingFunctions(F);
  if (Steps.empty() && mayHoldNests(F))
    suggestDirectives(F, Analyses);
  bool IsMeant = all_of(
      Steps, [&](const Step &S) { return S.Function.empty() || isFunctionCalled(F, S.Function); });
  return mayHoldNests(F) && IsMeant &&
         Pipeline(F, Analyses, Options::fromCommandLine(), /*IsDryRun=*/false).run(Steps);
}

void printPlans(Function &F, FunctionAnalysisManager &Analyses, PlanFormat Format) {
  Options Opts = Options::fromCommandLine();
  Opts.PrintPlan = Format;
  if (mayHoldNests(F))
    Pipeline(F, Analyses, Opts, /*IsDryRun=*/true).run({});
}

} // namespace weft
