// Where a plan keeps each variable, and how far apart neighbouring cells lie.
#ifndef WEFT_PLAN_STORAGE_H
#define WEFT_PLAN_STORAGE_H

#include "weft/Plan/Plan.h"

namespace weft {

/// A variable needs a cell only for each iteration that the new loops keep alive at once.
struct VariableLayout {
  struct Dimension {
    enum KindType : uint8_t {
      Fixed, ///< One cell.
      Tiled, ///< One cell for each iteration of the tile loop at Depth.
      Whole, ///< One cell for each iteration.
    };
    KindType Kind = Whole;
    unsigned Depth = 0;
    Level Tile = {};
  };
  std::vector<Dimension> Dimensions;
  /// The loops down to this depth use the same cells again for different values.
  unsigned Scope = 0;
  /// No value outlives the iteration that computes it.
  bool IsTemporary = false;
};

/// The layout that suits the pieces of \p Text which use \p Variable.
VariableLayout layoutOf(const Array &Variable, Pieces Text);
/// Whether \p Text holds every statement that uses \p Variable.
bool holdsAllUses(const Nest &N, const Array &Variable, Pieces Text);

/// The array, or the copy of it, that an access really goes to.
struct Location {
  const Array *Target = nullptr;
  const Copy *Buffer = nullptr;

  static Location of(const Piece &P, const Access &A) { return {A.Target, P.copyOf(A)}; }
  /// The elements between cells whose subscripts differ by \p Step, where that is a constant.
  std::optional<int64_t> distance(const Nest &N, const Point &Step) const;
  bool operator==(const Location &) const = default;
};

/// How the subscripts of \p A change when the counters move by \p Step.
Point subscriptStep(const Access &A, const Point &Step);

} // namespace weft

#endif
