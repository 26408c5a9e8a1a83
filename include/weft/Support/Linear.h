// An affine function of a statement's loop counters.
#ifndef WEFT_SUPPORT_LINEAR_H
#define WEFT_SUPPORT_LINEAR_H

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>

namespace weft {

/// The deepest nest that Weft models.
constexpr unsigned MaxDepth = 8;

/// One integer for each loop counter.
using Point = std::array<int64_t, MaxDepth>;

/// \p From plus \p Times steps.
inline Point moved(Point From, const Point &Step, int64_t Times) {
  for (unsigned D = 0; D < MaxDepth; ++D)
    From[D] += Step[D] * Times;
  return From;
}

struct Linear {
  Point Coef{};
  int64_t Const = 0;

  static Linear counter(unsigned Depth) {
    Linear Result;
    Result.Coef[Depth] = 1;
    return Result;
  }

  bool isConstant() const { return Coef == Point{}; }
  /// How many counters it depends on.
  unsigned counters() const { return MaxDepth - std::ranges::count(Coef, 0); }

  /// Whether it does not combine counter \p D with another.
  bool keepsApart(unsigned D) const { return Coef[D] == 0 || counters() == 1; }
  /// How much the value changes when the counters move by \p Step.
  int64_t along(const Point &Step) const {
    int64_t Sum = 0;
    for (unsigned D = 0; D < MaxDepth; ++D)
      Sum += Coef[D] * Step[D];
    return Sum;
  }

  Linear plus(const Linear &Other, int64_t Factor = 1) const {
    Linear Result = *this;
    for (unsigned D = 0; D < MaxDepth; ++D)
      Result.Coef[D] += Factor * Other.Coef[D];
    Result.Const += Factor * Other.Const;
    return Result;
  }

  auto operator<=>(const Linear &) const = default;
};

} // namespace weft

#endif
