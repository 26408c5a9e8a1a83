// Collects what the model takes for granted about the parameters, for the guard to check.
#ifndef WEFT_MODEL_ASSUMPTIONS_H
#define WEFT_MODEL_ASSUMPTIONS_H

#include "Integers.h"

namespace weft {

class Assumptions {
public:
  Assumptions(Nest &N, unsigned Dimensions, Integers &Ints);

  /// Records that the parameters in \p Bound are sizes, which are large when speed matters.
  void noteSizes(const Poly &Bound);
  /// Assumes that \p Points is empty, unless that would exclude all large sizes.
  bool assumeEmpty(const isl::set &Points);
  /// Assumes that \p Points is empty only if that excludes no large size.
  bool assumeEmptyIfUsual(const isl::set &Points);
  /// In `x * stride + k`, takes the stride to be 1 if that is no size and makes \p P affine.
  void guessUnitStep(const Poly &P);
  bool isImpossible(const isl::set &Points) const;
  /// Assumes that each range which \p X needs holds throughout \p Domain.
  bool satisfy(const Integer &X, const isl::set &Domain);
  bool allowsLargeSizes() const { return admitsLargeSizes(N.Context); }

private:
  bool satisfy(RangeNeed Need, const isl::set &Domain);
  bool checkAtRunTime(const Poly &Value, int64_t Least, int64_t Most, const isl::set &Domain);
  bool admitsLargeSizes(const isl::set &Parameters) const;
  /// The parameter values, within the limits and the context, for which \p Points has a member.
  isl::set whenInhabited(const isl::set &Points) const;

  Nest &N;
  unsigned Dimensions;
  Integers &Ints;
  isl::set LargeSizes;
  std::vector<std::pair<RangeNeed, isl::set>> Satisfied;
};

} // namespace weft

#endif
