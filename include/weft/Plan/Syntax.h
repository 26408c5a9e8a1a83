// A plan's loops as isl's syntax tree, for emitting and printing.
#ifndef WEFT_PLAN_SYNTAX_H
#define WEFT_PLAN_SYNTAX_H

#include "weft/Plan/Plan.h"

namespace weft {

/// The loops of \p Text from \p Depth inward, all taken as ordinary ones, where \p Known holds.
/// The statement `P3`, or its phase `P3_0`, is piece 3, and the iterator of the loop at depth d is
/// `c<2(d - Depth) + 1>`.
isl::ast_node generateLoops(const Nest &N, Pieces Text, unsigned Depth, const isl::set &Known);

/// The isl name of piece number \p Index; symbolOf gives the number back.
isl::id pieceId(const Nest &N, size_t Index);

} // namespace weft

#endif
