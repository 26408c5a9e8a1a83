#include "weft/Plan/Syntax.h"
#include "isl/ast_build.h"

using namespace llvm;

namespace weft {

/// Each phase is one more copy of the body.
constexpr size_t MaxPhases = 4;

isl::id pieceId(const Nest &N, size_t Index) {
  return isl::manage(isl_id_alloc(N.isl(), ("P" + std::to_string(Index)).c_str(), nullptr));
}

/// The loops of \p P from \p Depth to \p End, each after its position among its siblings.
/// { [iteration] -> [position, value, ..., position] }
static isl::map timesOf(const Nest &N, const Piece &P, unsigned Depth, unsigned End,
                        ArrayRef<int64_t> Positions) {
  unsigned Counters = P.Source->depth();
  isl::map Times = isl::map::from_domain(P.Domain);
  for (unsigned D = Depth; D < End; ++D) {
    isl_aff *Value =
        toAff(N.isl(), Counters, D < P.depth() ? P.Levels[D].Value.poly() : Poly()).release();
    if (D < P.depth() && P.Levels[D].isTile())
      Value = isl_aff_floor(isl_aff_scale_down_ui(Value, P.Levels[D].Size));
    Times = Times.flat_range_product(toMap(N.isl(), Counters, Poly(Positions[D])))
                .flat_range_product(isl::map::from_aff(isl::manage(Value)));
  }
  return Times.flat_range_product(toMap(N.isl(), Counters, Poly(Positions[End])));
}

/// Whether \p Text is a perfect nest over one domain that is skewed, and no more than that.
static bool isOnlySkewed(Pieces Text) {
  const Piece &First = Text.front();
  auto IsSkewed = [](const Level &L) { return L.Value.Row.counters() > 1; };
  auto IsPlain = [](const Level &L) {
    return !L.isTile() && L.Kind == Role::Sequential && L.Threads == Sharing::None;
  };
  return isPerfect(Text) && any_of(First.Levels, IsSkewed) && all_of(First.Levels, IsPlain) &&
         all_of(Text, [&](const Piece &P) {
           return P.Copies.empty() && P.Source->Loops == First.Source->Loops &&
                  isEqual(P.Domain, First.Domain);
         });
}

/// Cuts the iterations of \p P into the phases in which its innermost loop has one lower and one
/// upper bound, as while a wavefront grows, moves and shrinks. Empty if that would not simplify.
static SmallVector<isl::set> findPhases(const Nest &N, const Piece &P, const isl::set &Known) {
  unsigned Inner = P.depth() - 1;
  auto Values = map_to_vector(P.Levels, [](const Level &L) { return L.Value.poly(); });
  isl::map Loops = toMap(N.isl(), P.Source->depth(), Values);
  // { [outer loops] -> [innermost loop] }
  isl::map Rows = isl::map::from_range(P.Domain.apply(Loops).intersect_params(Known))
                      .move_dims(isl::dim::in, 0, isl::dim::out, 0, Inner);
  auto CasesOf = [](isl_pw_aff *Bound) {
    SmallVector<isl::set> Cases;
    isl::manage(Bound).foreach_piece([&](isl::set Where, isl::aff) {
      Cases.push_back(std::move(Where));
      return isl::stat::ok();
    });
    return Cases;
  };
  SmallVector<isl::set> Phases, Uppers = CasesOf(isl_map_dim_max(Rows.copy(), 0));
  for (const isl::set &Lower : CasesOf(isl_map_dim_min(Rows.copy(), 0)))
    for (const isl::set &Upper : Uppers)
      if (isl::set Both = Lower.intersect(Upper); !isEmpty(Both))
        Phases.push_back(resized(Both, Inner + 1).apply(Loops.reverse()));
  if (Phases.size() < 2 || Phases.size() > MaxPhases || !all_of(Phases, isConvex))
    Phases.clear();
  return Phases;
}

isl::ast_node generateLoops(const Nest &N, Pieces Text, unsigned Depth, const isl::set &Known) {
  unsigned End = Depth;
  for (const Piece &P : Text)
    End = std::max(End, P.depth());
  std::vector<int64_t> Positions(End + 1);
  isl::union_map Schedule = isl::union_map::empty(N.isl()), Options = Schedule;
  isl::set Separate =
      universe(N.isl(), 1).set_tuple_id(isl::id::alloc(N.isl(), "separate", nullptr));
  for (Pieces Loop : childrenAt(Text, Depth)) {
    SmallVector<isl::set> Phases;
    if (Depth == 0 && isOnlySkewed(Loop))
      Phases = findPhases(N, Loop.front(), Known);
    for (const Piece &P : Loop) {
      size_t Index = &P - Text.data();
      if (Index > 0)
        ++Positions[std::clamp(P.Shared, Depth, End)];
      isl::map Times = timesOf(N, P, Depth, End, Positions);
      if (Phases.empty())
        Schedule = Schedule.unite(Times.set_tuple_id(isl::dim::in, pieceId(N, Index)));
      // isl keeps the phases apart only if they are statements of their own.
      for (auto [Number, Phase] : enumerate(Phases)) {
        std::string Name = "P" + utostr(Index) + "_" + utostr(Number);
        Schedule = Schedule.unite(Times.intersect_domain(Phase).set_tuple_id(
            isl::dim::in, isl::id::alloc(N.isl(), Name, nullptr)));
      }
    }
    if (!Phases.empty()) {
      isl::set Own = universe(N.isl(), 2 * End + 1).fix_si(isl::dim::set, 0, int(Positions[0]));
      Options = Options.unite(isl::map::from_domain_and_range(Own, Separate));
    }
  }
  // isl can take one parameter for another in a remainder unless all list them in one order.
  Schedule =
      isl::manage(isl_union_map_align_params(Schedule.release(), Known.get_space().release()));
  Options =
      isl::manage(isl_union_map_align_params(Options.release(), Schedule.get_space().release()));
  isl_ast_build *Raw =
      isl_ast_build_from_context(Known.align_params(Schedule.get_space()).release());
  isl::ast_build Build = isl::manage(isl_ast_build_set_options(Raw, Options.release()));
  return isl::manage(isl_ast_build_node_from_schedule_map(Build.get(), Schedule.release()));
}

} // namespace weft
