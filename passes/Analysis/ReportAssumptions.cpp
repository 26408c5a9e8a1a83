// Puts into words what a model takes for granted. The emitter guards these; a reader must be told.
#include "Reporting.h"
#include "weft/Support/SourceNames.h"

using namespace llvm;

namespace weft {

/// Rows that hold their subscripts only when some size is below this do not count as rows.
constexpr int64_t LargeSize = 16;

static std::string symbolText(const Nest &N, SymbolId Id) {
  const Symbol &S = N.Symbols[Id];
  const Value *Source = S.Value ? S.Value->Source : nullptr;
  std::string Name = Source ? findValueName(*Source) : "";
  if (Name.empty())
    Name = "size" + utostr(Id - MaxDepth);
  return S.Divisor > 1 ? Name + "/" + itostr(S.Divisor) : Name;
}

/// "n >= m + 1", for a polynomial that is at least zero.
static std::string boundText(const Nest &N, const Poly &Bound) {
  std::array<std::vector<std::string>, 2> Sides;
  for (const auto &[Symbols, Coefficient] : Bound.terms()) {
    std::string Size = itostr(std::abs(Coefficient));
    Sides[Coefficient < 0].push_back(
        Symbols.empty() ? Size : (Size == "1" ? "" : Size + "*") + symbolText(N, Symbols.front()));
  }
  auto Sum = [](const std::vector<std::string> &Terms) {
    return Terms.empty() ? "0" : join(Terms, " + ");
  };
  if (all_of(Bound.terms(), [](const Poly::Term &T) { return T.first.empty() || T.second < 0; }))
    return Sum(Sides[1]) + " <= " + Sum(Sides[0]);
  return Sum(Sides[0]) + " >= " + Sum(Sides[1]);
}

/// Empty if \p Sizes is everything.
static std::string sizesText(const Nest &N, const isl::set &Sizes) {
  if (isl_set_plain_is_universe(Sizes.get()) == isl_bool_true)
    return "";
  std::vector<std::string> Cases;
  for (const Constraints &Part : convexParts(Sizes))
    if (!Part.empty())
      Cases.push_back(
          join(map_to_vector(Part, [&](const Poly &P) { return boundText(N, P); }), " and "));
  std::string Text = join(Cases, ", or ");
  if (isl_set_involves_locals(Sizes.get()) != isl_bool_false)
    Text +=
        (Text.empty() ? "" : ", and ") + std::string("the sizes are multiples of the loops' steps");
  return Text;
}

/// The sizes at which a subscript of \p A spans more than one step of the subscript before it;
/// null if the strides are unrelated.
static isl::set findOverruns(const Nest &N, const Array &A) {
  isl::set Overruns = universeOfParameters(N.isl()).complement();
  for (unsigned D = A.Tables.size() + 1; D < A.rank(); ++D) {
    // Constant strides need not divide each other, so those dimensions are measured together, in
    // bytes. Any other is measured in its own stride, less the constant factor.
    bool IsInBytes =
        all_of(drop_begin(A.Strides, D), [](const Poly &P) { return P.asConstant().has_value(); });
    int64_t Step = A.Strides[D].content();
    Poly Left = A.Strides[D - 1], Room = Left.extractMultiples(A.Strides[D].dividedBy(Step), 1),
         Place;
    if (!Left.isZero() || !Room.isValid())
      return {};
    for (unsigned Inner = D; Inner < (IsInBytes ? A.rank() : D + 1); ++Inner)
      Place = Place + Poly::symbol(Inner) * A.Strides[Inner].content();
    Poly Span = Poly::symbol(1) - Poly::symbol(0) + (IsInBytes ? A.CellBytes : Step);
    isl::set Values = valuesOf(A.Cells, Place);
    isl::set Pairs = isl::manage(isl_set_flat_product(Values.copy(), Values.copy()));
    Overruns =
        Overruns.unite(Pairs.intersect(whereNonNegative(N.isl(), 2, Span - Room - 1)).params());
  }
  return Overruns.intersect(N.Context);
}

static bool hasLargeSizes(const Nest &N, const isl::set &Sizes, const isl::set &Mentioned) {
  isl::set Large = Sizes;
  for (SymbolId Id : parametersOf(Mentioned))
    Large = Large.intersect(whereNonNegative(N.isl(), 0, Poly::symbol(Id) - LargeSize).params());
  return !isEmpty(Large);
}

SmallPtrSet<const Array *, 2> addAssumptions(NestReport &Report, const Nest &N) {
  if (std::string Sizes = sizesText(N, N.Context); !Sizes.empty())
    Report.Assumptions.push_back(Sizes);
  if (N.SetsErrno)
    Report.Assumptions.emplace_back("errno is not read afterwards");
  if (!N.EqualLengths.empty())
    Report.Assumptions.emplace_back("all the rows of an array have one length");
  if (!N.RangeChecks.empty())
    Report.Assumptions.emplace_back("products in subscripts do not wrap");

  SmallPtrSet<const Array *, 2> Overrun;
  for (const Array &A : N.Arrays) {
    if (A.IsVariable || !A.IsWritten || A.Cells.is_null())
      continue;
    if (A.rank() == 1 && !A.hasTables() && !A.Strides.front().asConstant())
      Report.Assumptions.push_back("the stride of '" + nameOf(N, A) + "' is not zero");
    if (A.rank() < 2)
      continue;
    isl::set Overruns = findOverruns(N, A);
    if (isEmpty(Overruns))
      continue;
    std::string Text = withinRowsText(nameOf(N, A));
    if (Overruns.is_null()) {
      Report.Assumptions.push_back(Text);
      continue;
    }
    // Subtracting a set with hidden variables can take isl minutes, all within its quota.
    Overruns = Overruns.remove_divs().coalesce();
    isl::set Fits = N.Context.subtract(Overruns);
    if (hasLargeSizes(N, Fits, Overruns))
      Report.Assumptions.push_back(Text + " (" + sizesText(N, Fits.gist(N.Context).coalesce()) +
                                   ")");
    else
      Overrun.insert(&A);
  }
  return Overrun;
}

} // namespace weft
