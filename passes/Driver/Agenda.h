// Which loops of a function go through the pipeline together, and what is asked for them.
#ifndef WEFT_DRIVER_AGENDA_H
#define WEFT_DRIVER_AGENDA_H

#include "Directives.h"
#include "weft/Analysis/NestAnalysis.h"

namespace weft {

/// One or more neighbouring loops to take as one nest.
struct Task {
  llvm::Loop *First, *Last;
  /// The value of `nest=` that selects it; empty if the function has no other.
  std::vector<int64_t> Nest;
  /// Empty for the planner.
  std::vector<Step> Requests;
  Mark Earlier = {};
  /// The requests come from an annotation, and not from a pass.
  bool IsFromSource = false;
  /// If nothing comes of it the loops are tried in smaller groups, so that needs no remark.
  bool IsTrial = false;
  /// What forbids any change.
  MaybeRefusal Veto = {};

  bool isPlanned() const { return Requests.empty() && !Earlier.Generated; }
};

enum class Outcome : uint8_t { Transformed, Kept, NotModelled };

/// Hands out the nests of a function, outermost first. Where one cannot be modelled, it goes on
/// with the nests inside.
class Agenda {
public:
  /// \p Steps are the pass's own; without any, it is the planner.
  Agenda(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses, llvm::ArrayRef<Step> Steps,
         const Annotation &Wishes);

  /// If \p Do changes the function, it must invalidate its analyses.
  void run(llvm::function_ref<Outcome(const Task &)> Do);
  /// Whether it has itself taken versions out of the function.
  bool hasChanged() const { return HasChanged; }

private:
  void visitLoopsIn(const llvm::Loop *Parent);
  void visit(llvm::Loop &L);
  /// AgendaFusion.cpp: serves a request to fuse \p L with neighbours, if earlier passes have
  /// changed some of them. It may rebuild the loops of Facts.
  void fuseChangedNests(llvm::Loop &L);
  struct Neighbour;
  std::vector<Neighbour> findNeighbours(llvm::Loop &L) const;
  llvm::Loop &loopAt(const llvm::BasicBlock *Header) const {
    return *Facts->Loops.getLoopFor(Header);
  }
  Task taskFor(llvm::Loop &L) const;
  std::vector<llvm::Loop *> findPartners(const Task &T) const;
  Outcome submit(Task T, llvm::Loop &Last);
  bool isClaimed(const llvm::Loop &L) const;
  int64_t numberOf(const llvm::Loop &L) const { return Numbers.lookup(L.getHeader()); }

  llvm::Function &F;
  llvm::FunctionAnalysisManager &Analyses;
  llvm::ArrayRef<Step> Steps;
  const Annotation &Wishes;
  bool IsPlanner, HasChanged = false;
  llvm::function_ref<Outcome(const Task &)> Process;
  const FunctionFacts *Facts;
  /// Loops are known by their headers, since each change rebuilds LoopInfo.
  llvm::DenseMap<const llvm::BasicBlock *, int64_t> Numbers;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> Settled;
};

} // namespace weft

#endif
