// Dependences as a plan's loops see them.
#ifndef WEFT_ANALYSIS_LEGALITY_H
#define WEFT_ANALYSIS_LEGALITY_H

#include "weft/Analysis/Dependences.h"
#include "weft/Plan/Plan.h"

namespace weft {

/// The part of a dependence that runs from one piece to another.
struct Link {
  const Dependence *Source;
  unsigned From, To;
  /// { [iteration of From, iteration of To] }
  isl::set Pairs;
  /// Otherwise Pairs may hold a few more, near the borders of tiles.
  bool IsExact = false;
};

/// The links among \p Text that its first \p Depth loops leave to those inside.
std::vector<Link> linksWithin(Pieces Text, unsigned Depth, const Dependences &Deps,
                              bool WithRedundant = false, bool IsExact = false);

/// The pairs of \p L whose distance along the loop at \p Depth lies from \p Least to \p Most.
isl::set pairsAtDistance(Pieces Text, const Link &L, unsigned Depth, std::optional<int64_t> Least,
                         std::optional<int64_t> Most);
/// The least distance of \p L along the loop at \p Depth, where finite.
std::optional<int64_t> leastDistance(Pieces Text, const Link &L, unsigned Depth);

/// A dependence that the loops from \p Depth inward would break, or null. The pieces must share
/// the loops outside that.
const Dependence *findViolation(Pieces Text, unsigned Depth, const Dependences &Deps);

/// What the dependences allow the register tile \p Text; nothing if its shape is not one.
std::optional<TileFacts> findTileFacts(const Nest &N, Pieces Text, const Dependences &Deps);

/// The pieces of \p Text in groups that cycles of links join, each group after those it needs.
/// The order of the text is kept wherever the links allow.
std::vector<std::vector<unsigned>> findCycles(size_t Count, llvm::ArrayRef<Link> Links);

} // namespace weft

#endif
