// Alignment makes an imperfect nest a perfect one whose loops can be tiled in any order.
//
//   for t: { for i: B[i] = f(A[i + 1]);  for i: A[i] = g(B[i + 1]) }
//   becomes   for t: for i: { B[i - 2t] = ...;  A[i - 2t - 1] = ... }
//
// isl's scheduler finds the skews and shifts. No dependence runs backward along any of the new
// loops, and the old order settles ties, so the step is legal by construction.
#include "Transforms.h"
#include "weft/Analysis/Legality.h"
#include "weft/Plan/Frame.h"
#include "weft/Plan/Storage.h"
#include "weft/Plan/Syntax.h"
#include "isl/schedule.h"
#include "isl/schedule_node.h"

using namespace llvm;

namespace weft {

constexpr int64_t MaxSkew = 8, MaxShift = 16;

/// \p Pairs without its divisions and its constraints with large numbers, such as constant loop
/// bounds. Those make the numbers in the scheduler's integer program grow without limit, and isl's
/// quota counts operations, not their digits. More pairs can only rule schedules out.
static isl::set withSmallNumbers(const isl::set &Pairs) {
  isl::set Result = isl::set::empty(Pairs.get_space());
  isl_set_foreach_basic_set(
      Pairs.remove_divs().get(),
      [](isl_basic_set *Part, void *User) {
        isl_basic_set *Kept = isl_basic_set_universe(isl_basic_set_get_space(Part));
        isl_basic_set_foreach_constraint(
            Part,
            [](isl_constraint *Bound, void *User) {
              auto *&Kept = *static_cast<isl_basic_set **>(User);
              isl::val Constant = isl::manage(isl_val_abs(isl_constraint_get_constant_val(Bound)));
              int64_t Limit = isl_constraint_is_equality(Bound) == isl_bool_true ? MaxShift : 3;
              if (isl_val_cmp_si(Constant.get(), Limit) <= 0)
                Kept = isl_basic_set_add_constraint(Kept, Bound);
              else
                isl_constraint_free(Bound);
              return isl_stat_ok;
            },
            static_cast<void *>(&Kept));
        isl_basic_set_free(Part);
        auto &Result = *static_cast<isl::set *>(User);
        Result = Result.unite(isl::manage(isl_set_from_basic_set(Kept)));
        return isl_stat_ok;
      },
      &Result);
  return Result;
}

/// Where two statements walk an array a constant apart, only the distances between them matter.
/// Dropping the loop bounds shrinks the scheduler's problem tenfold for a stencil.
static isl::map withoutBounds(const isl::map &Pairs, const Dependence &D) {
  if (D.From->depth() != D.To->depth() || !D.FromAccess->isAffine() || !D.ToAccess->isAffine() ||
      !D.FromAccess->keepsDistanceTo(*D.ToAccess) || D.From->depth() == 0 ||
      subscriptStep(*D.FromAccess, Linear::counter(D.From->depth() - 1).Coef) == Point{})
    return Pairs;
  return Pairs.deltas().project_out_all_params().remove_divs().translation();
}

/// For each piece, the one whose new loops it takes. Unswitching and peeling leave copies of a
/// statement that write the same way in other iterations; apart, isl would place them oddly.
static std::vector<size_t> findLeaders(Pieces Text) {
  std::vector<size_t> Leaders;
  auto Covers = [&](const Piece &Leader, const Piece &P) {
    const Access &Own = *P.Source->Write, &Other = *Leader.Source->Write;
    if (Leader.Source->depth() != P.Source->depth() || Own.Target != Other.Target ||
        !Own.isAffine() || !Other.isAffine() || !isEmpty(Leader.Domain.intersect(P.Domain)))
      return false;
    return all_of_zip(Own.Subscripts, Other.Subscripts,
                      [&](const Subscript &A, const Subscript &B) {
                        return minimum(P.Domain, A.poly() - B.poly()) == 0 &&
                               maximum(P.Domain, A.poly() - B.poly()) == 0;
                      });
  };
  auto IsThin = [](const Piece &P) { return is_contained(P.Source->Extents, 1); };
  for (const Piece &P : Text) {
    const auto *Leader =
        find_if(Text, [&](const Piece &X) { return IsThin(P) && !IsThin(X) && Covers(X, P); });
    Leaders.push_back((Leader != Text.end() ? Leader : &P) - Text.begin());
  }
  return Leaders;
}

static isl::multi_union_pw_aff findBand(const Nest &N, Pieces Text, ArrayRef<Link> Links,
                                        ArrayRef<size_t> Leaders) {
  isl_ctx *Context = N.isl();
  isl::union_set Domain = isl::union_set::empty(Context);
  for (auto [Index, P] : enumerate(Text))
    Domain = Domain.unite(isl::manage(
        isl_union_set_from_set(P.Domain.set_tuple_id(pieceId(N, Leaders[Index])).release())));
  isl::union_map Validity = isl::union_map::empty(Context);
  for (const Link &L : Links) {
    isl::map Pairs =
        isl::map::from_range(withSmallNumbers(L.Pairs))
            .move_dims(isl::dim::in, 0, isl::dim::out, 0, Text[L.From].Source->depth());
    Pairs = withoutBounds(Pairs, *L.Source)
                .set_tuple_id(isl::dim::in, pieceId(N, Leaders[L.From]))
                .set_tuple_id(isl::dim::out, pieceId(N, Leaders[L.To]));
    Validity = Validity.unite(isl::manage(isl_union_map_from_map(Pairs.release())));
  }
  isl_options_set_schedule_whole_component(Context, 1);
  isl_options_set_schedule_treat_coalescing(Context, 0);
  isl_options_set_schedule_max_coefficient(Context, MaxSkew);
  isl_options_set_schedule_max_constant_term(Context, MaxShift);
  isl_schedule_constraints *Problem = isl_schedule_constraints_on_domain(Domain.release());
  Problem = isl_schedule_constraints_set_validity(Problem, Validity.coalesce().release());
  isl::schedule Schedule = isl::manage(isl_schedule_constraints_compute_schedule(Problem));
  // Finding no schedule is an answer; only the quota is a failure.
  if (isl_ctx_last_error(Context) != isl_error_quota)
    isl_ctx_reset_error(Context);
  isl::schedule_node Band =
      isl::manage(isl_schedule_node_child(isl_schedule_get_root(Schedule.get()), 0));
  if (isl_schedule_node_get_type(Band.get()) != isl_schedule_node_band ||
      isl_schedule_node_band_get_permutable(Band.get()) != isl_bool_true)
    return {};
  return isl::manage(isl_schedule_node_band_get_partial_schedule(Band.get()));
}

static std::optional<Affine> rowOf(const Nest &N, const isl::multi_union_pw_aff &Band, int Member,
                                   const Piece &P, size_t Index) {
  isl::space Space = isl::map::from_domain(P.Domain.set_tuple_id(pieceId(N, Index)))
                         .get_space()
                         .add_dims(isl::dim::out, 1);
  isl::pw_aff Function =
      isl::manage(isl_union_pw_aff_extract_pw_aff(Band.at(Member).get(), Space.release()));
  std::optional<Poly> Row = toPoly(Function);
  if (!Row)
    return std::nullopt;
  return Affine::of(*Row);
}

/// Takes the loop at \p By out of the one at \p Depth, if no dependence then runs backward.
static void tryUnskewing(MutableArrayRef<Piece> Text, unsigned Depth, unsigned By,
                         ArrayRef<Link> Links) {
  std::vector<Piece> Trial(Text.begin(), Text.end());
  for (Piece &P : Trial)
    P.Levels[Depth].Value = skewed(P.Levels[Depth].Value, P.Levels[By].Value, -1);
  if (all_of(Links, [&](const Link &L) {
        return isEmpty(pairsAtDistance(Trial, L, Depth, std::nullopt, -1));
      }))
    std::ranges::move(Trial, Text.begin());
}

/// isl may skew one loop by another where nothing needs it, which hides a solver's dense part.
static void removeNeedlessSkews(MutableArrayRef<Piece> Text, unsigned Begin, unsigned End,
                                ArrayRef<Link> Links) {
  auto Weight = [](const Linear &Row) { return Row.along(Row.Coef); };
  for (unsigned Depth = Begin; Depth < End; ++Depth)
    for (unsigned By = Begin; By < End; ++By) {
      const std::vector<Level> &Levels = deepestOf(Text).Levels;
      const Linear &Row = Levels[Depth].Value.Row;
      if (By != Depth && Weight(Row.plus(Levels[By].Value.Row, -1)) < Weight(Row))
        tryUnskewing(Text, Depth, By, Links);
    }
}

MaybeRefusal align(const Target &T) {
  const Nest &N = T.Context.N;
  LoopRange Loop = T.loop();
  if (MaybeRefusal Reason = checkUnfixed(Loop, MaxLevels))
    return Reason;
  Refusal NoBand{"Dependence", "no skew or shift makes loop " + T.Request.Loops.front() +
                                   " and those inside it tileable"};
  std::vector<Link> Links = linksWithin(Loop.Text, Loop.Depth, T.Context.Deps);
  // Maxima that several statements take into one cell may come in any order.
  erase_if(Links, [](const Link &L) { return L.Source->IsReduction && L.From != L.To; });
  std::vector<size_t> Leaders = findLeaders(Loop.Text);
  isl::multi_union_pw_aff Band = findBand(N, Loop.Text, Links, Leaders);

  // Each new loop takes the name of the innermost source loop that it brings in.
  const Piece &Deepest = deepestOf(Loop.Text);
  std::vector<Level> Path(Deepest.Levels.begin(), Deepest.Levels.begin() + Loop.Depth);
  std::map<unsigned, int> Members;
  for (int Member = 0; Member < isl_multi_union_pw_aff_size(Band.get()); ++Member) {
    std::optional<Affine> Row =
        rowOf(N, Band, Member, Deepest, Leaders[&Deepest - Loop.Text.data()]);
    if (!Row || isDetermined(Row->Row, Path))
      continue;
    for (unsigned D = Deepest.Source->depth(); D-- > 0;)
      if (Row->Row.Coef[D] != 0 && !isDetermined(Linear::counter(D), Path) &&
          Members.try_emplace(Deepest.Source->Loops[D]->Id, Member).second) {
        Path.push_back({.Value = *Row});
        break;
      }
  }
  if (Members.size() < 2)
    return NoBand;

  unsigned Inside = Loop.Depth + Members.size();
  for (auto [Index, P] : enumerate(Loop.Text)) {
    std::vector<Level> Old(P.Levels.begin() + Loop.Depth, P.Levels.end());
    P.Levels.resize(Loop.Depth);
    for (auto [Name, Member] : Members) {
      std::optional<Affine> Row = rowOf(N, Band, Member, P, Leaders[Index]);
      if (!Row)
        return NoBand;
      P.Levels.push_back({.Loop = Name, .Value = *Row});
    }
    for (Level &L : Old)
      if (!L.isTile() && !isDetermined(L.Value.Row, P.Levels)) {
        while (any_of(P.Levels, [&](const Level &Other) { return Other.name() == L.name(); }))
          ++L.Tiling;
        P.Levels.push_back(L);
      }
    P.Shared = Index ? Inside : P.Shared;
  }
  removeNeedlessSkews(Loop.Text, Loop.Depth, Inside, Links);
  if (!all_of(Loop.Text, [](const Piece &P) { return Frame::of(P).has_value(); }))
    return NoBand;
  regroup(Loop.Text, Inside,
          findCycles(Loop.Text.size(), linksWithin(Loop.Text, Inside, T.Context.Deps)));
  // Pieces of one cycle must also share the loops that remain.
  return findViolation(Loop.Text, Loop.Depth, T.Context.Deps) ? MaybeRefusal(NoBand) : std::nullopt;
}

} // namespace weft
