#include "weft/Analysis/NestAnalysis.h"
#include "Reporting.h"
#include "weft/Support/Options.h"

using namespace llvm;

namespace weft {

AnalysisKey NestAnalysis::Key;

NestInfo::NestInfo(Function &F, FunctionAnalysisManager &Analyses)
    : F(F), Analyses(Analyses), IslQuota(Options::fromCommandLine().IslQuota),
      Library(std::make_unique<TargetLibraryInfo>(Analyses.getResult<TargetLibraryAnalysis>(F))),
      Facts(std::make_unique<FunctionFacts>(F, *Library)) {}

OrRefusal<Nest *> NestInfo::nestOf(Loop &First, Loop &Last) {
  auto Entry = Nests.find({&First, &Last});
  if (Entry == Nests.end())
    Entry = Nests.emplace(std::pair(&First, &Last), buildNest(First, Last, *Facts, IslQuota)).first;
  if (!Entry->second)
    return Entry->second.refusal();
  (*Entry->second)->Isl.renewQuota();
  return Entry->second->get();
}

OrRefusal<const Dependences *> NestInfo::dependencesOf(Nest &N) {
  auto Entry = NestDependences.find(&N);
  if (Entry == NestDependences.end())
    Entry = NestDependences.emplace(&N, Dependences::compute(N)).first;
  if (!Entry->second)
    return Entry->second.refusal();
  N.Isl.renewQuota();
  return &*Entry->second;
}

ArrayRef<NestReport> NestInfo::reports(const DependenceOptions &Opts) {
  auto [Entry, IsNew] = Reports.try_emplace(Opts);
  std::vector<NestReport> &List = Entry->second;
  if (!IsNew || Facts->Loops.empty())
    return List;
  ReportContext Context{*Facts, Analyses.getResult<AAManager>(F),
                        Analyses.getResult<ScalarEvolutionAnalysis>(F), Opts};
  // A report leaves out the loops inside a refused one, and any that its assumptions exclude.
  SmallPtrSet<const Loop *, 8> Covered;
  std::vector<Loop *> Work = Facts->loopsIn(nullptr);
  std::ranges::reverse(Work);
  while (!Work.empty()) {
    Loop &L = *Work.back();
    Work.pop_back();
    std::vector<Loop *> Inner = Facts->loopsIn(&L);
    append_range(Work, reverse(Inner));
    if (Covered.contains(&L))
      continue;
    OrRefusal<std::unique_ptr<Nest>> Model = buildAccessNest(L, *Facts, IslQuota);
    OrRefusal<NestReport> Report = Model ? reportModelled(**Model, Context) : Model.refusal();
    List.push_back(Report ? std::move(*Report) : reportRefused(L, Report.refusal(), Context));
    for (const LoopVerdict &Verdict : List.back().Loops)
      Covered.insert(Verdict.Source);
  }
  return List;
}

std::pair<const NestReport &, const LoopVerdict &> NestInfo::verdictOn(const Loop &L) {
  for (const NestReport &Report : reports())
    for (const LoopVerdict &Verdict : Report.Loops)
      if (Verdict.Source && Verdict.Source->getHeader() == L.getHeader())
        return {Report, Verdict};
  llvm_unreachable("the reports cover every loop");
}

} // namespace weft
