#include "Assumptions.h"

using namespace llvm;

namespace weft {

constexpr int64_t LargeSize = 12;

Assumptions::Assumptions(Nest &N, unsigned Dimensions, Integers &Ints)
    : N(N), Dimensions(Dimensions), Ints(Ints), LargeSizes(universeOfParameters(N.isl())) {
  N.Context = LargeSizes;
  N.RangeChecks.clear();
}

void Assumptions::noteSizes(const Poly &Bound) {
  // Of `last - first`, only the difference is a size.
  Poly Size = Bound - Ints.varyingPart(Bound) - Bound.constantTerm();
  if (!Size.isZero() && any_of(Size.terms(), [](const Poly::Term &T) { return T.second > 0; }))
    LargeSizes = LargeSizes.intersect(whereNonNegative(N.isl(), 0, Size - LargeSize).params());
}

bool Assumptions::admitsLargeSizes(const isl::set &Parameters) const {
  return !isEmpty(Parameters.intersect(LargeSizes));
}

static isl::set limitsOf(const isl::set &Points) {
  isl_set *Box = isl_set_universe(isl_space_params(isl_set_get_space(Points.get())));
  for (int I = 0; I < isl_set_dim(Points.get(), isl_dim_param); ++I) {
    Box = isl_set_lower_bound_si(Box, isl_dim_param, I, -ParameterLimit + 1);
    Box = isl_set_upper_bound_si(Box, isl_dim_param, I, ParameterLimit - 1);
  }
  return isl::manage(Box);
}

bool Assumptions::isImpossible(const isl::set &Points) const {
  if (isl_set_plain_is_empty(Points.get()) == isl_bool_true)
    return true;
  // Most points fail the limits alone, and the context's parts would multiply the work.
  isl::set Limited = Points.intersect_params(limitsOf(Points));
  return (isl_set_n_basic_set(N.Context.get()) > 1 && isEmpty(Limited)) ||
         isEmpty(Limited.intersect_params(N.Context));
}

isl::set Assumptions::whenInhabited(const isl::set &Points) const {
  return Points.params().gist(N.Context.intersect(limitsOf(Points))).coalesce();
}

bool Assumptions::assumeEmpty(const isl::set &Points) {
  if (isImpossible(Points))
    return true;
  isl::set Narrowed = N.Context.subtract(whenInhabited(Points)).coalesce();
  if (!admitsLargeSizes(Narrowed))
    return false;
  N.Context = Narrowed;
  return true;
}

bool Assumptions::assumeEmptyIfUsual(const isl::set &Points) {
  return isImpossible(Points.intersect_params(LargeSizes)) && assumeEmpty(Points);
}

void Assumptions::guessUnitStep(const Poly &P) {
  for (SymbolId Id = MaxDepth; Id < N.Symbols.size(); ++Id)
    if (const Symbol &S = N.Symbols[Id];
        S.Kind == Symbol::Parameter && S.Value->Kind != Expr::Index &&
        Ints.isAffine(P.substitute(Id, 1)) &&
        admitsLargeSizes(N.Context.intersect(whereZero(N.isl(), Poly::symbol(Id) - 1))))
      Ints.assumeUnit(Id);
}

bool Assumptions::satisfy(const Integer &X, const isl::set &Domain) {
  isl::set Before = N.Context;
  size_t Checks = N.RangeChecks.size(), Done = Satisfied.size();
  if (all_of(X.Needs, [&](const RangeNeed &Need) { return satisfy(Need, Domain); }))
    return true;
  N.Context = Before;
  N.RangeChecks.resize(Checks);
  Satisfied.erase(Satisfied.begin() + ptrdiff_t(Done), Satisfied.end());
  return false;
}

bool Assumptions::satisfy(RangeNeed Need, const isl::set &Domain) {
  // A need with no counter in it holds everywhere or nowhere.
  isl::set Where = Ints.isInvariant(Need.Value) ? universe(N.isl(), Dimensions) : Domain;
  if (any_of(Satisfied, [&](const auto &Done) {
        return Done.first == Need && isl_set_plain_is_equal(Done.second.get(), Where.get()) > 0;
      }))
    return true;
  Satisfied.emplace_back(Need, Where);

  bool IsWide = Need.Bits >= 60;
  unsigned Magnitude = std::min(Need.Bits - Need.IsSigned, 62U);
  int64_t Most = (int64_t(1) << Magnitude) - 1, Least = Need.IsSigned ? -Most - 1 : 0;
  if (Ints.has(Need.Value, Symbol::Pointer))
    Need.Value = Ints.withPlainInvariant(Need.Value);
  if (!Ints.isAffine(Need.Value))
    return checkAtRunTime(Need.Value, Least, Most, Domain);

  Need.Value.mentions([&](SymbolId Id) {
    if (N.Symbols[Id].Kind == Symbol::Parameter)
      N.Symbols[Id].IsLimited = true;
    return false;
  });
  if (IsWide && Need.IsSigned)
    return true;
  isl::pw_aff Value = Ints.toFunction(Need.Value);
  isl::set Outside = Value.lt_set(Ints.toFunction(Least));
  if (!IsWide)
    Outside = Outside.unite(Value.gt_set(Ints.toFunction(Most)));
  return assumeEmpty(Outside.intersect(Where));
}

bool Assumptions::checkAtRunTime(const Poly &Value, int64_t Least, int64_t Most,
                                 const isl::set &Domain) {
  // A row index times a width wraps in 16 bits at any size that is worth a transformation.
  if (!Value.isValid() || Ints.has(Value, Symbol::Pointer) || Most < (1 << 20))
    return false;
  RangeCheck Check{{}, Least, Most};
  auto AddTerm = [&](const Poly &Factor, const Poly &Affine) {
    isl::map Function = isl::map::from_pw_aff(Ints.toFunction(Affine));
    Check.Terms.emplace_back(Factor, Domain.apply(Function));
  };
  Poly Products, Rest = Value;
  for (const auto &[Symbols, Coefficient] : Value.terms())
    if (Symbols.size() > 1)
      Products = Products + Poly(Symbols, Coefficient);
  Rest = Rest - Products;
  if (!Ints.isAffine(Rest) || Ints.has(Products, Symbol::Opaque))
    return false;
  AddTerm(1, Rest);
  for (SymbolId Id = 0; Id < N.Symbols.size(); ++Id) {
    Poly Factor = Products.coefficientOf(Id);
    if (!Ints.varies(Id) || Factor.isZero())
      continue;
    if (!Ints.isInvariant(Factor))
      return false;
    // In `(y + dy) * width`, only the sum stays within the image.
    Factor = Factor.dividedBy(Factor.content());
    Poly Row;
    for (SymbolId Other = Id; Other < N.Symbols.size(); ++Other)
      if (Poly Its = Products.coefficientOf(Other); Ints.varies(Other) && !Its.isZero())
        for (int64_t Multiple : {Its.content(), -Its.content()})
          if (Its == Factor * Multiple)
            Row = Row + Poly::symbol(Other) * Multiple;
    if (!Ints.isAffine(Row))
      return false;
    AddTerm(Factor, Row);
    Products = Products - Factor * Row;
  }
  if (!Products.isZero())
    AddTerm(Products, 1);
  N.RangeChecks.push_back(std::move(Check));
  return true;
}

} // namespace weft
