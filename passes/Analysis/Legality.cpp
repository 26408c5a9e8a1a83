#include "weft/Analysis/Legality.h"
#include "weft/Plan/RegisterTile.h"
#include "llvm/ADT/BitVector.h"
#include "isl/ilp.h"

using namespace llvm;

namespace weft {

/// The value of \p L for the iteration whose counters start at dimension \p First of a pair.
static isl::aff valueOf(const Level &L, const isl::set &Pairs, unsigned First, unsigned Count,
                        bool InTiles) {
  isl_ctx *Context = isl_set_get_ctx(Pairs.get());
  if (!Context)
    return {};
  isl_aff *Value = toAff(Context, Count, L.Value.poly()).release();
  Value = isl_aff_insert_dims(Value, isl_dim_in, 0, First);
  Value = isl_aff_add_dims(Value, isl_dim_in, dimensions(Pairs) - First - Count);
  return isl::manage(L.isTile() && InTiles ? isl_aff_floor(isl_aff_scale_down_ui(Value, L.Size))
                                           : Value);
}

static isl::aff distanceOf(Pieces Text, const Link &L, unsigned Depth, bool InTiles = true) {
  const Piece &From = Text[L.From], &To = Text[L.To];
  unsigned Split = From.Source->depth();
  isl::aff Later = valueOf(To.Levels[Depth], L.Pairs, Split, To.Source->depth(), InTiles);
  isl::aff Earlier = valueOf(From.Levels[Depth], L.Pairs, 0, Split, InTiles);
  Later = isl::manage(isl_aff_align_params(Later.release(), isl_aff_get_space(Earlier.get())));
  Earlier = isl::manage(isl_aff_align_params(Earlier.release(), isl_aff_get_space(Later.get())));
  return Later.sub(Earlier);
}

/// The distance where the dependence's own depth tells it, with no need for isl.
static bool isPlainlyZero(Pieces Text, const Link &L, unsigned Depth) {
  const Affine &Value = Text[L.From].Levels[Depth].Value;
  return Value == Text[L.To].Levels[Depth].Value &&
         all_of(drop_begin(Value.Row.Coef, L.Source->Depth), [](int64_t C) { return C == 0; });
}

isl::set pairsAtDistance(Pieces Text, const Link &L, unsigned Depth, std::optional<int64_t> Least,
                         std::optional<int64_t> Most) {
  if (isPlainlyZero(Text, L, Depth))
    return Least.value_or(0) <= 0 && Most.value_or(0) >= 0 ? L.Pairs
                                                           : isl::set::empty(L.Pairs.get_space());
  // Divisions slow isl greatly. Points that share a tile are less than its size apart, and that
  // is all that matters unless a cut ties another loop to the tile.
  int64_t Size = Text[L.From].Levels[Depth].Size;
  bool IsRelaxed = !L.IsExact && Text[L.From].Cuts.empty() && Text[L.To].Cuts.empty();
  if (IsRelaxed && Least)
    Least = *Least * Size - (Size - 1);
  if (IsRelaxed && Most)
    Most = *Most * Size + (Size - 1);
  isl::aff Distance = distanceOf(Text, L, Depth, /*InTiles=*/!IsRelaxed);
  isl::set Pairs = L.Pairs;
  auto Keep = [&](isl_basic_set *Part) {
    Pairs = Pairs.intersect(isl::manage(isl_set_from_basic_set(Part)));
  };
  if (Least && Least == Most) {
    Keep(isl_aff_zero_basic_set(isl_aff_add_constant_si(Distance.release(), int(-*Least))));
    return Pairs;
  }
  if (Least)
    Keep(isl_aff_neg_basic_set(
        isl_aff_add_constant_si(isl_aff_neg(Distance.copy()), int(*Least - 1))));
  if (Most)
    Keep(isl_aff_neg_basic_set(isl_aff_add_constant_si(Distance.copy(), int(-*Most - 1))));
  return Pairs;
}

std::optional<int64_t> leastDistance(Pieces Text, const Link &L, unsigned Depth) {
  isl::val Least = isl::manage(isl_set_min_val(L.Pairs.get(), distanceOf(Text, L, Depth).get()));
  return Least.is_int().is_true() ? std::optional<int64_t>(Least.get_num_si()) : std::nullopt;
}

std::vector<Link> linksWithin(Pieces Text, unsigned Depth, const Dependences &Deps,
                              bool WithRedundant, bool IsExact) {
  std::vector<Link> Links;
  for (auto [I, From] : enumerate(Text))
    for (auto [J, To] : enumerate(Text))
      for (const Dependence &D : Deps.between(*From.Source, *To.Source)) {
        if (D.IsRedundant && !WithRedundant)
          continue;
        // A source loop that carries it, and is still outside, leaves nothing inside.
        if (D.Depth < commonDepth(*D.From, *D.To) &&
            any_of(
                seq(Depth),
                [&, &From = From, &To = To](unsigned Outer) {
                  const Level &L = From.Levels[Outer];
                  return !L.isTile() && L.Value == To.Levels[Outer].Value &&
                         L.Value.Row.Coef == Linear::counter(D.Depth).Coef;
                }))
          continue;
        isl::map Pairs = From.Cuts.empty() ? D.Pairs : D.Pairs.intersect_domain(From.Domain);
        Pairs = To.Cuts.empty() ? Pairs : Pairs.intersect_range(To.Domain);
        Link L{&D, unsigned(I), unsigned(J), Pairs.wrap().flatten(), IsExact};
        for (unsigned Outer = 0; Outer < Depth; ++Outer)
          L.Pairs = pairsAtDistance(Text, L, Outer, 0, 0);
        if (!isEmpty(L.Pairs))
          Links.push_back(std::move(L));
      }
  return Links;
}

static bool staysAlongStream(const Piece &P) {
  std::optional<Frame> F = Frame::of(P);
  return F && subscriptStep(*P.Source->Write, F->Steps[P.streamDepth()]) == Point{};
}

static bool isBroken(Pieces Text, Link L, unsigned Depth) {
  unsigned First = std::min(L.From, L.To), Last = std::max(L.From, L.To);
  unsigned Common = sharedDepth(Text.slice(First, Last - First + 1));
  bool MayReorder = L.Source->IsReduction;
  for (; Depth < Common; ++Depth) {
    const Level &Loop = Text[L.From].Levels[Depth];
    // Edges run the lanes one by one, so the order must hold that way too.
    if (Loop.Kind == Role::Lanes && L.From != L.To)
      return L.From > L.To || !isEmpty(pairsAtDistance(Text, L, Depth, std::nullopt, -1));
    // A register tile keeps a partial result in each lane, or else cannot be built.
    if (Loop.Kind == Role::Lanes && MayReorder && staysAlongStream(Text[L.From]))
      return false;
    if (Loop.Kind == Role::Lanes && L.Source->Kind != DependenceKind::Anti)
      return !isEmpty(L.Pairs);
    if (isPlainlyZero(Text, L, Depth))
      continue;
    if (!MayReorder && !isEmpty(pairsAtDistance(Text, L, Depth, std::nullopt, -1)))
      return true;
    // Any iterations of a stream that are closer than its width may fall into one window.
    int64_t Reach = Loop.Kind == Role::Stream ? Loop.Width - 1 : 0;
    L.Pairs = pairsAtDistance(Text, L, Depth, MayReorder ? -Reach : 0, Reach);
    if (isEmpty(L.Pairs))
      return false;
  }
  return L.From > L.To && !MayReorder;
}

const Dependence *findViolation(Pieces Text, unsigned Depth, const Dependences &Deps) {
  for (const Link &L : linksWithin(Text, Depth, Deps))
    if (isBroken(Text, L, Depth))
      return L.Source;
  return nullptr;
}

std::optional<TileFacts> findTileFacts(const Nest &N, Pieces Text, const Dependences &Deps) {
  std::optional<RegisterTile> Tile = findFamilies(N, Text);
  if (!Tile)
    return std::nullopt;
  TileFacts Facts;
  const Piece &First = Text.front();
  for (const Link &L : linksWithin(Text, Tile->StreamDepth, Deps, /*WithRedundant=*/true)) {
    const Access &From = *L.Source->FromAccess;
    // checkCopy answers for a dependence between a buffer and its array.
    if (Location::of(Text[L.From], From) == Location::of(Text[L.To], *L.Source->ToAccess) &&
        familyOf(*Tile, Text, L.From, From).first !=
            familyOf(*Tile, Text, L.To, *L.Source->ToAccess).first &&
        !is_contained(Facts.Uncached, From.Target))
      Facts.Uncached.push_back(From.Target);
    for (unsigned Depth = Tile->StreamDepth + 1; Depth < First.depth() && !L.Source->IsRedundant;
         ++Depth)
      if (Facts.AreLanesIndependent && !followsStream(First, First.Levels[Depth]) &&
          !(isEmpty(pairsAtDistance(Text, L, Depth, 1, std::nullopt)) &&
            isEmpty(pairsAtDistance(Text, L, Depth, std::nullopt, -1)))) {
        Facts.IsIndependent = false;
        Facts.AreLanesIndependent = Depth + 1 < First.depth();
      }
  }
  return Facts;
}

std::vector<std::vector<unsigned>> findCycles(size_t Count, ArrayRef<Link> Links) {
  std::vector<BitVector> Needs(Count, BitVector(Count));
  for (unsigned I = 0; I < Count; ++I)
    Needs[I].set(I);
  for (const Link &L : Links)
    Needs[L.To].set(L.From);
  for (unsigned Via = 0; Via < Count; ++Via)
    for (BitVector &Row : Needs)
      if (Row[Via])
        Row |= Needs[Via];

  std::vector<std::vector<unsigned>> Groups;
  BitVector Done(Count);
  for (unsigned I = 0; I < Count;) {
    std::vector<unsigned> Group;
    bool IsReady = !Done[I];
    for (unsigned Other : Needs[I].set_bits())
      if (Needs[Other][I])
        Group.push_back(Other);
      else
        IsReady &= Done[Other];
    I = IsReady ? 0 : I + 1;
    if (!IsReady)
      continue;
    for (unsigned Member : Group)
      Done.set(Member);
    Groups.push_back(std::move(Group));
  }
  return Groups;
}

} // namespace weft
