// When emitted code runs: each version of a nest has a size below which it does not pay.
#ifndef WEFT_PLAN_VERSION_H
#define WEFT_PLAN_VERSION_H

#include "weft/Plan/Plan.h"

namespace weft {

/// At least this many iterations of one statement.
struct Threshold {
  const Statement *Measured = nullptr;
  int64_t Iterations = 0;
  /// The least for each of its loops alone.
  Point Extents{};
  /// Time loops do not count toward Iterations: what pays depends on the size of the data.
  std::array<bool, MaxDepth> IsTime{};
  /// For each loop, the least product of all the others' extents.
  Point Sections{};

  Threshold withoutExtents() const { return {Measured, Iterations, {}, IsTime}; }
};

struct Version {
  Plan Chosen;
  Threshold Worthwhile = {};
};

struct Decision : Version {
  /// The cost model's estimate at typical sizes; zero where it was not asked.
  double Gain = 0;
  /// For problems that are too small or too flat for Handover: a plan with no copy or allocation.
  std::optional<Version> Small = {};
  Threshold Handover = {};
};

} // namespace weft

#endif
