#include "weft/Support/Isl.h"
#include "llvm/ADT/ArrayRef.h"
#include "isl/constraint.h"
#include "isl/ilp.h"
#include "isl/options.h"

using namespace llvm;

namespace weft {

IslContext::IslContext(uint64_t Quota) : Context(isl_ctx_alloc()) {
  isl_options_set_on_error(Context, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(Context, Quota);
}

IslContext::~IslContext() {
  // To isl, freeing a context while an object of it is alive is an error: so a leak aborts.
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    isl_options_set_on_error(Context, ISL_ON_ERROR_ABORT);
  isl_ctx_free(Context);
}

bool IslContext::hasFailed() const { return isl_ctx_last_error(Context) != isl_error_none; }

void IslContext::renewQuota() {
  isl_ctx_reset_operations(Context);
  isl_ctx_reset_error(Context);
}

bool isEmpty(const isl::set &Set) { return isl_set_is_empty(Set.get()) == isl_bool_true; }
bool isEmpty(const isl::map &Map) { return isl_map_is_empty(Map.get()) == isl_bool_true; }

bool isSubset(const isl::set &Part, const isl::set &Whole) {
  return isl_set_plain_is_equal(Part.get(), Whole.get()) == isl_bool_true ||
         isl_set_is_subset(Part.get(), Whole.get()) == isl_bool_true;
}

bool isEqual(const isl::set &A, const isl::set &B) { return isSubset(A, B) && isSubset(B, A); }

isl::set uncovered(const isl::set &Set, const isl::set &Cover) {
  isl::set Explicit = isl::set::empty(Cover.get_space());
  Cover.foreach_basic_set([&](const isl::basic_set &Part) {
    isl::basic_set Wider = isl::manage(isl_basic_set_remove_unknown_divs(Part.copy()));
    if (isl_basic_set_dim(Wider.get(), isl_dim_div) == isl_basic_set_dim(Part.get(), isl_dim_div))
      Explicit = Explicit.unite(Part);
    return isl::stat::ok();
  });
  return Set.subtract(Explicit);
}

unsigned dimensions(const isl::set &Set) {
  return std::max(0, isl_set_dim(Set.get(), isl_dim_set));
}

isl::set universe(isl_ctx *Context, unsigned Dimensions) {
  return isl::manage(isl_set_universe(isl_space_set_alloc(Context, 0, Dimensions)));
}

isl::set universeOfParameters(isl_ctx *Context) { return universe(Context, 0).params(); }

isl::set resized(const isl::set &Set, unsigned Dimensions) {
  unsigned Now = dimensions(Set);
  if (Now == Dimensions)
    return Set;
  return Now > Dimensions ? Set.project_out(isl::dim::set, Dimensions, Now - Dimensions)
                          : Set.add_dims(isl::dim::set, Dimensions - Now);
}

isl::map withEqualPrefix(isl::map Map, unsigned Count) {
  for (int D = 0; D < static_cast<int>(Count); ++D)
    Map = Map.equate(isl::dim::in, D, isl::dim::out, D);
  return Map;
}

isl::id parameterId(isl_ctx *Context, SymbolId Id) {
  return isl::manage(isl_id_alloc(Context, ("p" + std::to_string(Id)).c_str(), nullptr));
}

SymbolId symbolOf(const isl::id &Parameter) {
  const char *Name = isl_id_get_name(Parameter.get());
  return Name ? std::strtoul(Name + 1, nullptr, 10) : 0;
}

isl::aff toAff(isl_ctx *Context, unsigned Dimensions, const Poly &Affine) {
  isl_space *Space = isl_space_set_alloc(Context, 0, Dimensions);
  for (const auto &[Symbols, Coefficient] : Affine.terms())
    if (!Symbols.empty() && Symbols[0] >= MaxDepth)
      Space = isl_space_add_param_id(Space, parameterId(Context, Symbols[0]).release());
  isl_aff *Result = isl_aff_zero_on_domain_space(Space);
  int Parameter = 0;
  for (const auto &[Symbols, Coefficient] : Affine.terms()) {
    isl_val *Value = isl_val_int_from_si(Context, Coefficient);
    if (Symbols.empty())
      Result = isl_aff_set_constant_val(Result, Value);
    else if (Symbols[0] < MaxDepth)
      Result = isl_aff_set_coefficient_val(Result, isl_dim_in, int(Symbols[0]), Value);
    else
      Result = isl_aff_set_coefficient_val(Result, isl_dim_param, Parameter++, Value);
  }
  return isl::manage(Result);
}

Poly toPoly(const Linear &Row) {
  Poly Result = Row.Const;
  for (unsigned D = 0; D < MaxDepth; ++D)
    if (Row.Coef[D])
      Result = Result + Poly({D}, Row.Coef[D]);
  return Result;
}

Linear linearPart(const Poly &Affine) {
  Linear Result;
  for (const auto &[Symbols, Coefficient] : Affine.terms())
    if (Symbols.empty())
      Result.Const = Coefficient;
    else if (Symbols.size() == 1 && Symbols[0] < MaxDepth)
      Result.Coef[Symbols[0]] = Coefficient;
  return Result;
}

isl::set whereNonNegative(isl_ctx *Context, unsigned Dimensions, const Poly &Affine) {
  isl_constraint *Bound = isl_inequality_from_aff(toAff(Context, Dimensions, Affine).release());
  return isl::manage(isl_set_from_basic_set(isl_basic_set_from_constraint(Bound)));
}

isl::set whereZero(isl_ctx *Context, const Poly &Affine) {
  return whereNonNegative(Context, 0, Affine)
      .intersect(whereNonNegative(Context, 0, Affine * -1))
      .params();
}

isl::map toMap(isl_ctx *Context, unsigned Dimensions, ArrayRef<Poly> Rows) {
  isl::map Result = isl::map::from_domain(universe(Context, Dimensions));
  for (const Poly &Row : Rows)
    Result = Result.flat_range_product(isl::map::from_aff(toAff(Context, Dimensions, Row)));
  return Result;
}

isl::set valuesOf(const isl::set &Domain, const Poly &Function) {
  if (Domain.is_null())
    return {};
  return Domain.apply(toMap(Domain.ctx().get(), dimensions(Domain), Function));
}

isl::set withValue(const isl::set &Domain, const Poly &Function, SymbolId Id, int64_t Size) {
  if (Domain.is_null())
    return {};
  isl_ctx *Context = Domain.ctx().get();
  Poly Past = Function - Poly::symbol(Id) * Size;
  return Domain.intersect(whereNonNegative(Context, dimensions(Domain), Past))
      .intersect(whereNonNegative(Context, dimensions(Domain), Poly(Size - 1) - Past));
}

std::vector<SymbolId> parametersOf(const isl::set &Set) {
  std::vector<SymbolId> Result;
  for (int I = 0; I < isl_set_dim(Set.get(), isl_dim_param); ++I)
    if (isl_set_involves_dims(Set.get(), isl_dim_param, I, 1) == isl_bool_true)
      Result.push_back(symbolOf(Set.get_dim_id(isl::dim::param, I)));
  return Result;
}

/// Takes \p Value; an integer too large for the emitted arithmetic counts as infinite.
static std::optional<int64_t> takeInteger(isl_val *Value) {
  isl::val Owned = isl::manage(Value);
  if (isl_val_is_int(Value) != isl_bool_true || isl_val_cmp_si(Value, INT64_C(1) << 62) > 0 ||
      isl_val_cmp_si(Value, -(INT64_C(1) << 62)) < 0)
    return std::nullopt;
  return isl_val_get_num_si(Value);
}

/// Takes \p Function.
static std::optional<Poly> takePoly(isl_aff *Function) {
  isl::aff Owned = isl::manage(Function);
  isl::space Space = isl::manage(isl_aff_get_domain_space(Function));
  std::optional<Poly> Sum = takeInteger(isl_aff_get_constant_val(Function));
  for (isl_dim_type Kind : {isl_dim_param, isl_dim_in, isl_dim_div})
    for (int I = 0; Sum && I < isl_aff_dim(Function, Kind); ++I) {
      std::optional<int64_t> Factor = takeInteger(isl_aff_get_coefficient_val(Function, Kind, I));
      if (!Factor || (Kind == isl_dim_div && *Factor != 0))
        return std::nullopt;
      if (*Factor != 0)
        Sum = *Sum + Poly({Kind == isl_dim_in ? SymbolId(I)
                                              : symbolOf(Space.get_dim_id(isl::dim::param, I))},
                          *Factor);
    }
  return Sum;
}

std::optional<Poly> toPoly(const isl::pw_aff &Function) {
  std::optional<Poly> Result;
  if (isl_pw_aff_n_piece(Function.get()) == 1)
    isl_pw_aff_foreach_piece(
        Function.get(),
        [](isl_set *Domain, isl_aff *Piece, void *User) {
          isl_set_free(Domain);
          *static_cast<std::optional<Poly> *>(User) = takePoly(Piece);
          return isl_stat_ok;
        },
        &Result);
  return Result;
}

static isl_stat appendConstraint(isl_constraint *Bound, void *User) {
  std::optional<Poly> Sum = takePoly(isl_constraint_get_aff(Bound));
  auto &List = *static_cast<Constraints *>(User);
  if (Sum)
    List.push_back(*Sum);
  if (Sum && isl_constraint_is_equality(Bound) == isl_bool_true)
    List.push_back(*Sum * -1);
  if (!Sum && Bound)
    isl_ctx_set_error(isl_constraint_get_ctx(Bound), isl_error_unsupported);
  isl_constraint_free(Bound);
  return isl_stat_ok;
}

std::vector<Constraints> convexParts(const isl::set &Set) {
  std::vector<Constraints> Parts;
  isl_set_foreach_basic_set(
      Set.remove_divs().get(),
      [](isl_basic_set *Part, void *User) {
        Constraints &List = static_cast<std::vector<Constraints> *>(User)->emplace_back();
        return isl_basic_set_foreach_constraint(isl::manage(Part).get(), appendConstraint, &List);
      },
      &Parts);
  return Parts;
}

bool isConvex(const isl::set &Set) {
  return isl_set_n_basic_set(Set.get()) == 1 &&
         isl_set_involves_locals(Set.get()) == isl_bool_false;
}

std::optional<int64_t> maximum(const isl::set &Domain, const Poly &Function) {
  if (Domain.is_null())
    return std::nullopt;
  isl::aff Objective = toAff(Domain.ctx().get(), dimensions(Domain), Function);
  return takeInteger(isl_set_max_val(Domain.get(), Objective.get()));
}

std::optional<int64_t> minimum(const isl::set &Domain, const Poly &Function) {
  std::optional<int64_t> Negated = maximum(Domain, Function * -1);
  return Negated ? std::optional(-*Negated) : std::nullopt;
}

std::optional<int64_t> constantSpan(const isl::set &Values) {
  isl::set Pairs = isl::manage(isl_set_flat_product(Values.copy(), Values.copy()));
  std::optional<int64_t> Gap = maximum(Pairs, Poly::symbol(1) - Poly::symbol(0));
  return Gap ? std::optional(*Gap + 1) : std::nullopt;
}

} // namespace weft
