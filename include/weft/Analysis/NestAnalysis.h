// The nests of a function and their dependences, as a cached analysis.
//
//   NestInfo &Info = Analyses.getResult<NestAnalysis>(F);
//   for (const NestReport &Report : Info.reports())
//     for (const LoopVerdict &Verdict : Report.Loops) ...
//
// Each answer is computed when first asked for, and lasts until the function changes.
#ifndef WEFT_ANALYSIS_NESTANALYSIS_H
#define WEFT_ANALYSIS_NESTANALYSIS_H

#include "weft/Analysis/NestReport.h"
#include "weft/Model/Build.h"
#include "llvm/IR/PassManager.h"

namespace weft {

class NestInfo {
public:
  NestInfo(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

  /// The loops that the other answers refer to.
  const FunctionFacts &facts() const { return *Facts; }

  /// For transformations: the model from the start of \p First to the end of \p Last, and the
  /// dependences of such a model. Each call renews the model's isl quota.
  /// \{
  OrRefusal<Nest *> nestOf(llvm::Loop &First, llvm::Loop &Last);
  OrRefusal<const Dependences *> dependencesOf(Nest &N);
  /// \}

  /// For people: reports that cover every loop once, in source order.
  llvm::ArrayRef<NestReport> reports(const DependenceOptions &Opts = {});
  /// The report that covers \p L, and its verdict there. Any LoopInfo of the function may own \p L.
  std::pair<const NestReport &, const LoopVerdict &> verdictOn(const llvm::Loop &L);

private:
  llvm::Function &F;
  llvm::FunctionAnalysisManager &Analyses;
  uint64_t IslQuota;
  std::unique_ptr<llvm::TargetLibraryInfo> Library;
  std::unique_ptr<FunctionFacts> Facts;
  std::map<std::pair<llvm::Loop *, llvm::Loop *>, OrRefusal<std::unique_ptr<Nest>>> Nests;
  /// After Nests, since isl objects must go before their context.
  std::map<const Nest *, OrRefusal<Dependences>> NestDependences;
  std::map<DependenceOptions, std::vector<NestReport>> Reports;
};

class NestAnalysis : public llvm::AnalysisInfoMixin<NestAnalysis> {
public:
  using Result = NestInfo;
  NestInfo run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses) { return {F, Analyses}; }

private:
  friend AnalysisInfoMixin<NestAnalysis>;
  static llvm::AnalysisKey Key;
};

} // namespace weft

#endif
