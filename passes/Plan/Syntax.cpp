#include "weft/Plan/Syntax.h"
#include "isl/ast_build.h"

using namespace llvm;

namespace weft {

isl::id pieceId(const Nest &N, size_t Index) {
  return isl::manage(isl_id_alloc(N.isl(), ("P" + std::to_string(Index)).c_str(), nullptr));
}

isl::ast_node generateLoops(const Nest &N, Pieces Text, unsigned Depth, const isl::set &Known) {
  unsigned End = Depth;
  for (const Piece &P : Text)
    End = std::max(End, P.depth());
  // Each loop's value follows the position, among its siblings, of the loop itself.
  std::vector<int64_t> Positions(End + 1);
  isl::union_map Schedule = isl::union_map::empty(N.isl());
  for (auto [Index, P] : enumerate(Text)) {
    if (Index > 0)
      ++Positions[std::clamp(P.Shared, Depth, End)];
    unsigned Counters = P.Source->depth();
    isl::map Times = isl::map::from_domain(P.Domain);
    for (unsigned D = Depth; D <= End; ++D) {
      Times = Times.flat_range_product(toMap(N.isl(), Counters, Poly(Positions[D])));
      if (D == End)
        break;
      isl_aff *Value =
          toAff(N.isl(), Counters, D < P.depth() ? P.Levels[D].Value.poly() : Poly()).release();
      if (D < P.depth() && P.Levels[D].isTile())
        Value = isl_aff_floor(isl_aff_scale_down_ui(Value, P.Levels[D].Size));
      Times = Times.flat_range_product(isl::map::from_aff(isl::manage(Value)));
    }
    Schedule = Schedule.unite(isl::manage(
        isl_union_map_from_map(Times.set_tuple_id(isl::dim::in, pieceId(N, Index)).release())));
  }
  isl::ast_build Build = isl::ast_build::from_context(Known);
  return isl::manage(isl_ast_build_node_from_schedule_map(Build.get(), Schedule.release()));
}

} // namespace weft
