// The parts that make a NestReport.
#ifndef WEFT_ANALYSIS_REPORTING_H
#define WEFT_ANALYSIS_REPORTING_H

#include "weft/Analysis/NestReport.h"
#include "weft/Model/Build.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace weft {

struct ReportContext {
  const FunctionFacts &Facts;
  llvm::AAResults &Aliases;
  /// It has a LoopInfo of its own, so loops are matched by their headers.
  llvm::ScalarEvolution &Evolution;
  DependenceOptions Opts;
};

/// \p N comes from buildAccessNest. Its statements and loops keep their numbers in the report.
OrRefusal<NestReport> reportModelled(Nest &N, const ReportContext &Context);
NestReport reportRefused(const llvm::Loop &L, const Refusal &Reason, const ReportContext &Context);

inline std::string withinRowsText(const std::string &Array) {
  return "subscripts of '" + Array + "' stay within their rows";
}
/// Adds the conditions on sizes under which the model \p N is true. Returns the arrays whose
/// subscripts run into the next row at all large sizes.
llvm::SmallPtrSet<const Array *, 2> addAssumptions(NestReport &Report, const Nest &N);

/// Adds the dependences of the variables that the loop \p Loops.back() carries. \p IsVariable tells
/// them from the phis that stand for counters or array cells.
void addVariables(NestReport &Report, const std::vector<unsigned> &Loops,
                  const ReportContext &Context,
                  llvm::function_ref<bool(const llvm::PHINode &)> IsVariable);
/// Fills in the verdict on \p L from the report's dependences.
void judgeLoop(NestReport &Report, const Nest &N, const Dependences &Deps, const NestLoop &L,
               const ReportContext &Context);

/// A value that a loop only ever combines with others by one operator.
struct Accumulation {
  const char *Operator = nullptr;
  /// Another order would round differently, and no flag allows that.
  bool IsOrdered = false;
  /// The instructions that hold it, and the stores of those.
  llvm::SmallPtrSet<const llvm::Value *, 8> Holders;
  llvm::SmallVector<const llvm::StoreInst *, 1> Stores;
};
/// Follows \p Start, a load or a header phi, through \p L. Fails if anything else sees its value.
std::optional<Accumulation> findAccumulation(const llvm::Instruction &Start, const llvm::Loop &L,
                                             const ReportContext &Context);

/// False for a header phi that only takes the last value out of \p L.
bool isReadIn(const llvm::PHINode &Phi, const llvm::Loop &L);
/// Whether \p Phi advances by a fixed step in each iteration of the loop that its block heads.
bool isCounter(const llvm::PHINode &Phi, const ReportContext &Context);
/// Whether two loads or stores, in one iteration, have one address and one type.
bool haveSameCell(const llvm::Instruction &A, const llvm::Instruction &B);

} // namespace weft

#endif
