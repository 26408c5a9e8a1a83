// The planner's search. It works on one loop at a time, outside in: for each it tries to keep the
// loop, distribute it, tile it or make it a register tile, and then searches what lies inside.
//
// A candidate is a Plan that holds just that loop's pieces. The loops outside them are fixed.
#ifndef WEFT_PLANNER_SEARCH_H
#define WEFT_PLANNER_SEARCH_H

#include "weft/Analysis/Legality.h"
#include "weft/Cost/CostModel.h"
#include "weft/Transform/Steps.h"

namespace weft {

struct Choice {
  Plan Candidate;
  double Cycles = INFINITY;
  /// The parts of that, where they are known.
  Price Parts = {};

  void keepBetter(Choice Other) {
    if (Other.Cycles < Cycles)
      *this = std::move(Other);
  }
};

/// What the dependences of a perfect nest say about one of its loops.
struct LoopFacts {
  /// Some dependence has a distance along it; some has a negative one.
  bool Carries = false, RunsBackward = false;
  /// Some value flows along this loop alone, so it cannot be the lanes of a vector.
  bool Recurs = false;
  /// And not only into a reduction, whose lanes can keep partial results.
  bool RecursInOrder = false;
};
/// By depth.
using BandFacts = std::vector<LoopFacts>;
BandFacts findBandFacts(Pieces Text, unsigned Depth, llvm::ArrayRef<Link> Links);

/// How the accesses of a piece move along one of its loops.
struct Movement {
  bool WriteStays = false, SomeStays = false, SomeIsUnit = false, SomeIsStrided = false;
  bool AllStay = true, VariableStays = false, WriteMoves = false;
  /// Two accesses to one array are a few iterations of it apart.
  bool HasNeighbours = false;
};
Movement movementAlong(const Nest &N, Pieces Text, unsigned Depth);

/// Larger for a loop that moves the accesses of \p P further through memory.
double strideRank(const Piece &P, unsigned Depth);

/// The step that copies the group of \p Member at the best loop from \p Depth inward.
/// With \p NeedsReuse, a copy that would not be read twice is left out.
std::optional<Step> placeCopy(const Plan &P, const Array &Source, const Access &Member,
                              unsigned Depth, bool NeedsReuse, const StepContext &Context,
                              const Sizes &Assumed);

class Search {
public:
  Search(const StepContext &Context, Sizes Assumed);

  /// The loops and statements at \p Depth.
  Choice improveSequence(const Plan &P, unsigned Depth);
  /// The same, each on its own.
  Choice improveChildren(const Plan &P, unsigned Depth);
  /// The same, with at least two of them fused.
  Choice tryFusing(const Plan &P, unsigned Depth);
  const CostModel &costs() const { return Costs; }

private:
  // Search.cpp
  Choice improveLoop(const Plan &P, unsigned Depth);
  Choice tryDistributing(const Plan &P, unsigned Depth);
  /// Applies an allowed step to the loops around P's deepest piece, unless \p S names another.
  bool attempt(Plan &P, Step S) const;
  bool isLegal(Plan &P, unsigned Depth);
  Choice priced(Plan P, unsigned Depth) const;
  bool isMemoryBound(const Plan &P, unsigned Depth) const;
  bool hasCostlyFringe(const Plan &P, unsigned Depth) const;

  // Fusion.cpp
  bool fuseNext(Plan &P, unsigned Depth, std::string &Fused);

  // Blocking.cpp
  Choice tryBlocking(const Plan &P, unsigned Depth, llvm::ArrayRef<Link> Links);
  Choice tryTimeTiles(const Plan &Band, unsigned Depth, const BandFacts &Facts);
  Choice trySplitting(const Plan &Band, unsigned Depth, unsigned Pivot, int64_t Size,
                      const BandFacts &Facts);
  Choice trySolverBlocks(const Plan &Band, unsigned Depth, const BandFacts &Facts);

  Choice trySinking(const Plan &Band, unsigned Depth, const BandFacts &Facts);

  Choice tryCuttingAtPivot(const Plan &P, unsigned Depth, size_t Links);
  bool splitEach(Plan &P, unsigned Depth, const std::string &Loop, const std::string &Anchor) const;
  bool isUsefulSplit(const Plan &Whole, Plan &Parts, unsigned Depth);

  // Skews.cpp
  Choice tryRows(const Plan &P, unsigned Depth);
  Choice tryGathering(const Plan &P, unsigned Depth);

  // RegisterTiles.cpp
  friend class TileSearch;
  Choice tryRegisterTiles(const Plan &P, unsigned Depth, const BandFacts &Facts);

  const StepContext &Context;
  CostModel Costs;
  /// A loop cheaper than this is not worth improving.
  double Negligible = 0;
  /// Candidates that may still be priced; it bounds the compile time.
  mutable int64_t Budget;
};

/// The names of the loops around \p P at \p Depths.
std::vector<std::string> namesOf(const Piece &P, llvm::ArrayRef<unsigned> Depths);

} // namespace weft

#endif
