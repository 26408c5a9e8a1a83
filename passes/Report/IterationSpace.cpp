// The deepest statement of a plan, as data from which `weft explain` draws its iteration space.
#include "Wording.h"
#include "weft/Support/SourceNames.h"

using namespace llvm;

namespace weft {

/// A picture shows this many iterations each way, and every size is taken to be about as large.
constexpr int Extent = 12;
/// Pictures pair up this many of the innermost loops.
constexpr unsigned MaxDrawnLoops = 3;

/// One row of text for each value of the outer counter, with `#` where the statement runs.
/// Empty if the domain has no first point.
static json::Array planeRows(const isl::set &Domain, unsigned Depth, unsigned Outer,
                             unsigned Inner) {
  isl_set *Plane = Domain.copy();
  Plane = isl_set_project_out(Plane, isl_dim_set, Inner + 1, Depth - Inner - 1);
  Plane = isl_set_project_out(Plane, isl_dim_set, Outer + 1, Inner - Outer - 1);
  Plane = isl_set_project_out(Plane, isl_dim_set, 0, Outer);
  std::array<long, 2> Least{};
  bool IsBounded = true;
  for (int D : {0, 1}) {
    isl::val First = isl::manage(isl_set_dim_min_val(isl_set_copy(Plane), D));
    IsBounded &= isl_val_is_int(First.get()) == isl_bool_true &&
                 std::abs(isl_val_get_d(First.get())) < double(ParameterLimit);
    Least[D] = IsBounded ? isl_val_get_num_si(First.get()) : 0;
    Plane = isl_set_upper_bound_si(Plane, isl_dim_set, D, Least[D] + Extent - 1);
  }
  isl::set Window = isl::manage(Plane);
  if (!IsBounded || Window.is_null())
    return {};
  std::vector<std::string> Rows(Extent, std::string(Extent, '.'));
  isl::stat Result = Window.foreach_point([&](const isl::point &P) {
    isl::val I = isl::manage(isl_point_get_coordinate_val(P.get(), isl_dim_set, 0));
    isl::val J = isl::manage(isl_point_get_coordinate_val(P.get(), isl_dim_set, 1));
    if (I.is_null() || J.is_null())
      return isl::stat::error();
    Rows[isl_val_get_num_si(I.get()) - Least[0]][isl_val_get_num_si(J.get()) - Least[1]] = '#';
    return isl::stat::ok();
  });
  return Result.is_error() ? json::Array() : json::Array(Rows);
}

/// The domain with each parameter in turn near Extent, or smaller where that leaves it no points.
static isl::set atSmallSizes(isl::set Domain) {
  int Count = isl_set_dim(Domain.get(), isl_dim_param);
  for (int Index = 0; Index < Count; ++Index)
    for (int Value : {Extent + 2, 1, 0})
      if (isl::set Fixed = isl::manage(isl_set_fix_si(Domain.copy(), isl_dim_param, Index, Value));
          isl_set_is_empty(Fixed.get()) == isl_bool_false) {
        Domain = Fixed;
        break;
      }
  return isl::manage(isl_set_project_out(Domain.release(), isl_dim_param, 0, std::max(Count, 0)));
}

static json::Object toJson(const Nest &N, const Piece &P, const Level &L) {
  bool IsRegisterTile = any_of(P.Levels, [&](const Level &Inner) {
    return Inner.isInRegisters() && Inner.Value == L.Value && Inner.Width == L.Size * L.Width;
  });
  return json::Object{
      {"name", json::fixUTF8(nameOf(N.Loops[L.Loop]))},
      {"coefficients", json::Array(ArrayRef(L.Value.Row.Coef.data(), P.Source->depth()))},
      {"size", L.Kind == Role::Stream ? L.Width : L.Size},
      {"register_tile", IsRegisterTile && !L.isInRegisters()}};
}

json::Object iterationSpace(const Nest &N, Pieces Text) {
  if (Text.empty())
    return {};
  const Piece &P = deepestOf(Text);
  const Statement &S = *P.Source;
  json::Array Loops, Levels, Planes;
  for (const NestLoop *L : S.Loops) {
    DebugLoc Where = L->Source ? loopLocation(*L->Source) : DebugLoc();
    Loops.push_back(
        json::Object{{"name", json::fixUTF8(nameOf(*L))}, {"line", Where ? Where.getLine() : 0}});
  }
  for (const Level &L : P.Levels)
    Levels.push_back(toJson(N, P, L));
  isl::set Domain = atSmallSizes(S.Domain);
  for (unsigned Outer = S.depth() - std::min(S.depth(), MaxDrawnLoops); Outer < S.depth(); ++Outer)
    for (unsigned Inner = Outer + 1; Inner < S.depth(); ++Inner)
      if (json::Array Rows = planeRows(Domain, S.depth(), Outer, Inner); !Rows.empty())
        Planes.push_back(
            json::Object{{"outer", Outer}, {"inner", Inner}, {"rows", std::move(Rows)}});
  return json::Object{
      {"loops", std::move(Loops)}, {"levels", std::move(Levels)}, {"planes", std::move(Planes)}};
}

} // namespace weft
