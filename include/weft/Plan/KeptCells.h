// What a register tile keeps out of memory, for those who report it or judge its use.
#ifndef WEFT_PLAN_KEPTCELLS_H
#define WEFT_PLAN_KEPTCELLS_H

#include "weft/Plan/Plan.h"

namespace weft {

struct KeptCell {
  const Piece *User;
  const Access *Cell;
  /// It moves with the stream, and each iteration hands it to the next; otherwise it stays put.
  bool IsCarried;
};

/// The array cells that live in registers across the stream of the innermost loop \p Text.
std::vector<KeptCell> findKeptCells(const Nest &N, Pieces Text);

/// The pieces of \p Text that share the innermost loop of \p Member.
Pieces bodyAround(Pieces Text, const Piece &Member);

} // namespace weft

#endif
