// isl under a quota, and the few queries that Weft asks of it.
//
// Once the quota runs out every isl result is null. The helpers here accept null and give the
// cautious answer; a stage checks `hasFailed()` before anyone trusts what it computed.
#ifndef WEFT_SUPPORT_ISL_H
#define WEFT_SUPPORT_ISL_H

#include "weft/Support/Linear.h"
#include "weft/Support/Poly.h"
#include "isl/isl-noexceptions.h"
#include <vector>

namespace weft {

class IslContext {
public:
  explicit IslContext(uint64_t Quota);
  ~IslContext();
  IslContext(const IslContext &) = delete;
  IslContext &operator=(const IslContext &) = delete;

  isl_ctx *get() const { return Context; }
  bool hasFailed() const;
  /// Starts a new stage with a full quota.
  void renewQuota();

private:
  isl_ctx *Context;
};

/// True only when proved.
bool isEmpty(const isl::set &Set);
bool isEmpty(const isl::map &Map);
bool isSubset(const isl::set &Part, const isl::set &Whole);
bool isEqual(const isl::set &A, const isl::set &B);
/// At least the points of \p Set that are not in \p Cover. Parts of \p Cover that only a search for
/// integers describes are not taken away: isl can spend minutes on one, within its quota.
isl::set uncovered(const isl::set &Set, const isl::set &Cover);

unsigned dimensions(const isl::set &Set);
isl::set universe(isl_ctx *Context, unsigned Dimensions);
isl::set universeOfParameters(isl_ctx *Context);
/// Projects out trailing dimensions, or adds free ones, to leave \p Dimensions.
isl::set resized(const isl::set &Set, unsigned Dimensions);
/// The pairs of \p Map whose first \p Count coordinates agree.
isl::map withEqualPrefix(isl::map Map, unsigned Count);

/// Symbols below MaxDepth are set dimensions; any other is an isl parameter.
isl::aff toAff(isl_ctx *Context, unsigned Dimensions, const Poly &Affine);
Poly toPoly(const Linear &Row);
/// Fails unless \p Function is one affine function with whole coefficients.
std::optional<Poly> toPoly(const isl::pw_aff &Function);
/// The terms of \p Affine that are loop counters or constant.
Linear linearPart(const Poly &Affine);
/// The points where \p Affine is at least zero.
isl::set whereNonNegative(isl_ctx *Context, unsigned Dimensions, const Poly &Affine);
/// The values of the parameters at which \p Affine, which has no counter, is zero.
isl::set whereZero(isl_ctx *Context, const Poly &Affine);
/// { [x] -> [Rows(x)] }
isl::map toMap(isl_ctx *Context, unsigned Dimensions, llvm::ArrayRef<Poly> Rows);
/// The values that \p Function takes on \p Domain, as a one-dimensional set.
isl::set valuesOf(const isl::set &Domain, const Poly &Function);
/// The points of \p Domain where floor(Function / Size) is the parameter \p Id.
isl::set withValue(const isl::set &Domain, const Poly &Function, SymbolId Id, int64_t Size);
isl::id parameterId(isl_ctx *Context, SymbolId Id);
SymbolId symbolOf(const isl::id &Parameter);
/// The parameters that constrain \p Set.
std::vector<SymbolId> parametersOf(const isl::set &Set);

/// A convex set as polynomials that are all at least zero.
using Constraints = std::vector<Poly>;
/// The convex parts of \p Set, each widened until it needs no division.
std::vector<Constraints> convexParts(const isl::set &Set);
/// Whether one list of constraints describes \p Set exactly.
bool isConvex(const isl::set &Set);

/// The extreme values of \p Function over \p Domain, for any parameters, where finite.
std::optional<int64_t> minimum(const isl::set &Domain, const Poly &Function);
std::optional<int64_t> maximum(const isl::set &Domain, const Poly &Function);
/// The most values that a one-dimensional set spans, for any parameters, where finite.
std::optional<int64_t> constantSpan(const isl::set &Values);

} // namespace weft

#endif
