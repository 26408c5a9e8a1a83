#include "weft/Driver/Pipeline.h"
#include "Directives.h"
#include "Tuning.h"
#include "weft/Analysis/Overlap.h"
#include "weft/CodeGen/Emit.h"
#include "weft/Model/Build.h"
#include "weft/Model/Regions.h"
#include "weft/Planner/Planner.h"
#include "weft/Report/Remarks.h"
#include "weft/Support/SourceNames.h"
#include "llvm/IR/DiagnosticInfo.h"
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

class FunctionOptimizer {
public:
  FunctionOptimizer(Function &F, FunctionAnalysisManager &Analyses, ArrayRef<Step> Requests)
      : F(F), Analyses(Analyses), Requests(Requests), Opts(Options::fromCommandLine()),
        Library(Analyses.getResult<TargetLibraryAnalysis>(F)),
        Core(Machine::describe(F, Analyses.getResult<TargetIRAnalysis>(F), Library, Opts)),
        Report(F), Tuned(F) {}
  bool run();

private:
  /// What became of a region.
  enum class Outcome : uint8_t { Transformed, Kept, NotModelled };

  void visitLoopsIn(BasicBlock *ParentHeader);
  Outcome optimize(Loop &First, Loop &Last, bool IsTrial);
  OrRefusal<Decision> force(const StepContext &Context, const Mark &Earlier, bool IsTrial);
  void finish(Function &Generated, Function *Replaced);
  void verify(const Function &Changed) const;

  Function &F;
  FunctionAnalysisManager &Analyses;
  ArrayRef<Step> Requests;
  Options Opts;
  TargetLibraryInfo Library;
  Machine Core;
  Remarks Report;
  Tuning Tuned;
  std::optional<FunctionFacts> Facts;
  /// The headers of loops that need no visit.
  SmallPtrSet<const BasicBlock *, 8> Settled;
  bool Changed = false;
};

} // namespace

void FunctionOptimizer::verify(const Function &Changed) const {
  if (Opts.Verify && verifyFunction(Changed, &errs()))
    report_fatal_error("weft: the IR of '" + Changed.getName() + "' is broken");
}

/// LLVM's pipeline is past its scalar passes when Weft runs, so the new function gets its own.
void FunctionOptimizer::finish(Function &Generated, Function *Replaced) {
  if (Replaced) {
    Analyses.clear(*Replaced, Replaced->getName());
    withdraw(*Replaced);
  }
  verify(F);
  verify(Generated);
  FunctionPassManager Cleanup;
  Cleanup.addPass(SROAPass(SROAOptions::ModifyCFG));
  Cleanup.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Cleanup.addPass(SimplifyCFGPass());
  Cleanup.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
  Cleanup.addPass(GVNPass());
  Cleanup.addPass(DCEPass());
  Cleanup.run(Generated, Analyses);
  Analyses.invalidate(F, PreservedAnalyses::none());
  Facts.emplace(F, Library);
  Changed = true;
}

/// The steps that a mark records, and then the requested ones.
OrRefusal<Decision> FunctionOptimizer::force(const StepContext &Context, const Mark &Earlier,
                                             bool IsTrial) {
  const Loop &L = *Context.N.Where.Loops.front();
  Refusal Reported{nullptr, ""};
  std::vector<Step> Steps = Earlier.Steps;
  std::optional<Plan> Best;
  for (const Step &Request : Requests) {
    // A request goes before the earlier steps that would fix the loops it changes.
    size_t Place =
        Requests.size() > 1 ? Steps.size() : find_if(Steps, [&](const Step &S) {
                                               return phaseOf(S.Kind) > phaseOf(Request.Kind);
                                             }) - Steps.begin();
    Plan P = Best ? *Best : Plan::original(Context.N);
    MaybeRefusal Reason;
    for (const Step &S : ArrayRef(Steps).take_front(Best ? 0 : Place))
      Reason = Reason ? Reason : forceStep(P, S, Context);
    Reason = Reason ? Reason : forceStep(P, Request, Context);
    for (const Step &S : ArrayRef(Steps).drop_front(Place))
      Reason = Reason ? Reason : forceStep(P, S, Context);
    if (Context.N.Isl.hasFailed())
      return quotaRefusal();
    if (Reason && !IsTrial)
      Report.refused(L, *Reason, &Request);
    if (!Reason) {
      Steps = P.Steps;
      Best = std::move(P);
    }
    Context.N.Isl.renewQuota();
  }
  if (!Best)
    return Reported;
  return Decision{std::move(*Best)};
}

FunctionOptimizer::Outcome FunctionOptimizer::optimize(Loop &First, Loop &Last, bool IsTrial) {
  auto Refuse = [&](const Refusal &Reason, Outcome Result) {
    if (!IsTrial && Reason.Kind)
      Report.refused(First, Reason, Requests.size() == 1 ? &Requests.front() : nullptr);
    return Result;
  };
  if (MaybeRefusal Reason = checkPragmas(First))
    return Refuse(*Reason, Outcome::NotModelled);
  OrRefusal<std::unique_ptr<Nest>> Model = buildNest(First, Last, *Facts, Opts.IslQuota);
  if (!Model)
    return Refuse(Model.refusal(), Outcome::NotModelled);
  Nest &N = **Model;
  for (const Loop *L : drop_begin(N.Where.Loops))
    if (checkPragmas(*L))
      return Outcome::NotModelled;
  if (MaybeRefusal Reason = checkOverlapsAreGuardable(N, Analyses.getResult<AAManager>(F)))
    return Refuse(*Reason, Outcome::NotModelled);
  OrRefusal<Dependences> Deps = Dependences::compute(N);
  if (!Deps)
    return Refuse(Deps.refusal(), Outcome::NotModelled);

  StepContext Context{N, *Deps, Core, Opts};
  Mark Earlier = findMark(First).value_or(Mark());
  OrRefusal<Decision> Decided =
      Requests.empty() ? Tuned.revise(Context, choosePlan(Context, &First != &Last), IsTrial)
                       : force(Context, Earlier, IsTrial);
  // What hides an array's subscripts may lie outside its inner nests.
  bool IsVague =
      any_of(N.Arrays, [](const Array &A) { return !A.IsVariable && A.Cells.is_null(); });
  if (!Decided)
    return Refuse(Decided.refusal(),
                  N.Isl.hasFailed() || IsVague ? Outcome::NotModelled : Outcome::Kept);
  OrRefusal<Function *> Generated = emitPlan(N, Decided->Chosen, Decided->Worthwhile, Core, Opts);
  if (!Generated)
    return Refuse(Generated.refusal(), Outcome::NotModelled);

  Report.transformed(N, Decided->Chosen, Decided->Worthwhile, Decided->Gain);
  setMark(N.Where.Loops, Decided->Chosen.Steps, **Generated);
  for (const Loop *L : N.Where.Loops)
    Settled.insert(L->getHeader());
  finish(**Generated, Earlier.Generated);
  return Outcome::Transformed;
}

/// Loops are known by their headers, since each change rebuilds LoopInfo.
void FunctionOptimizer::visitLoopsIn(BasicBlock *ParentHeader) {
  auto LoopAt = [&](BasicBlock *Header) {
    return Header ? Facts->Loops.getLoopFor(Header) : nullptr;
  };
  auto Headers =
      map_to_vector(Facts->loopsIn(LoopAt(ParentHeader)), [](Loop *L) { return L->getHeader(); });
  bool Fuses = any_of(Requests, [](const Step &S) { return S.Kind == StepKind::Fuse; });
  for (BasicBlock *Header : Headers) {
    Loop &L = *LoopAt(Header);
    std::optional<Mark> Earlier = findMark(L);
    // A single loop has no order to change, but a user may still strip-mine or unroll it.
    if (Settled.contains(Header) || (Earlier && (Requests.empty() || !Earlier->Loops)) ||
        (L.isInnermost() && Requests.empty()))
      continue;
    std::vector<Loop *> Run = findSuccessors(
        L, *Facts, Earlier && Earlier->Loops > 1 ? Earlier->Loops - 1 : MaxFusedLoops);
    Loop *Last = &L;
    if (Earlier && Earlier->Loops > 1) {
      if (Run.size() + 1 != Earlier->Loops)
        continue;
      Last = Run.back();
      Run.clear();
    }
    Run.erase(
        find_if(Run,
                [&](Loop *Next) { return findMark(*Next) || (Requests.empty() ? false : !Fuses); }),
        Run.end());
    if (Requests.empty())
      Run.resize(countWorthFusing(L, Run));
    if (!Run.empty() && optimize(L, *Run.back(), /*IsTrial=*/true) == Outcome::Transformed)
      continue;
    if (optimize(L, *Last, /*IsTrial=*/false) == Outcome::NotModelled && !Earlier)
      visitLoopsIn(Header);
  }
}

bool FunctionOptimizer::run() {
  Facts.emplace(F, Library);
  for (const Loop *L : findColdCopies(*Facts))
    Settled.insert(L->getHeader());
  visitLoopsIn(nullptr);
  if (Requests.empty())
    Tuned.reportStale();
  return Changed;
}

bool optimizeFunction(Function &F, FunctionAnalysisManager &Analyses, ArrayRef<Step> Steps) {
  if (Steps.empty())
    Tuning::reportMissingFunctions(F);
  if (F.isDeclaration() || F.hasOptNone() || F.hasFnAttribute(GeneratedAttribute) ||
      F.isPresplitCoroutine() || F.hasFnAttribute(Attribute::StrictFP) ||
      F.hasFnAttribute(Attribute::Naked) || F.hasAvailableExternallyLinkage() ||
      any_of(Steps, [&](const Step &S) {
        return !S.Function.empty() && !isFunctionCalled(F, S.Function);
      }))
    return false;
  Expected<Annotation> Wishes = findAnnotation(F);
  if (!Wishes) {
    F.getContext().diagnose(DiagnosticInfoUnsupported(
        F, "bad weft annotation: " + toString(Wishes.takeError()), F.getSubprogram()));
    return false;
  }
  if (Steps.empty())
    Steps = Wishes->Steps;
  if (Wishes->IsOff || (F.hasOptSize() && Steps.empty()) || F.size() < 2)
    return false;
  return FunctionOptimizer(F, Analyses, Steps).run();
}

} // namespace weft
