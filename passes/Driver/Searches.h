// The pipeline for searches, which have no Nest: find, price, and only then emit.
#ifndef WEFT_DRIVER_SEARCHES_H
#define WEFT_DRIVER_SEARCHES_H

#include "weft/Model/Search.h"
#include "weft/Plan/Step.h"
#include "weft/Support/Machine.h"

namespace weft {

class SearchPipeline {
public:
  SearchPipeline(llvm::Loop &L, const FunctionFacts &Facts, llvm::FunctionAnalysisManager &Analyses,
                 const Machine &Core, const Options &Opts);

  /// \p IsRequested skips the price, as a user's `interleave` step does.
  MaybeRefusal decide(bool IsRequested);
  /// Whether decide found an inner loop of unknown length, which no Nest can hold.
  bool isOnlyASearch() const { return DependsOnData; }
  /// The rest is valid once decide has succeeded.
  std::string summary() const;
  llvm::Function &emit();

private:
  llvm::Loop &L;
  const FunctionFacts &Facts;
  llvm::FunctionAnalysisManager &Analyses;
  const Machine &Core;
  const Options &Opts;
  std::optional<llvm::ScalarEvolution> Evolution;
  SearchLoop Found;
  Interleaving How;
  bool DependsOnData = false;
};

} // namespace weft

#endif
