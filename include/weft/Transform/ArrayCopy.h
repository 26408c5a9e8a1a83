// Array copy: some accesses go to a contiguous buffer, laid out in the order that they use it.
//
//   for i: for j: t[i][j] += a[j][k]
//   becomes   for j: b[j] = a[j][k];  for i: for j: t[i][j] += b[j]
//
// Legal when, during the loop, no dependence joins a member of the group to an access outside it.
#ifndef WEFT_TRANSFORM_ARRAYCOPY_H
#define WEFT_TRANSFORM_ARRAYCOPY_H

#include "weft/Transform/Steps.h"

namespace weft {

/// The accesses to \p Target in \p Text that could share a buffer, in groups, in order of the text.
/// References whose dependences are imprecise, or whose address is not affine, are in none.
std::vector<std::vector<const Access *>> findCopyGroups(Pieces Text, const Array &Target);

/// Refuses if a dependence within one run of the loop \p Text crosses the border of \p C.
MaybeRefusal checkCopy(Pieces Text, const Copy &C, const StepContext &Context);

} // namespace weft

#endif
