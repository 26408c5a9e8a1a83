// Splitting cuts the range of a loop at the current iteration, or tile, of a loop around it.
//
//   for k: for i: S   becomes   for k: { for i < k: S;  S(i = k);  for i > k: S }
//
// The parts away from the diagonal often have none of the dependences that the whole has.
// Legal when no dependence runs from a later part to an earlier one.
#include "Transforms.h"

using namespace llvm;

namespace weft {

constexpr size_t MaxPieces = 200;
constexpr int64_t MaxScale = 4;
/// The extent that stands for a loop's when weighing the part within a tile against the rest.
constexpr double TypicalExtent = 1000;

static isl::set iterationsOf(const Nest &N, const Piece &P, const Cut &C) {
  auto TileOf = [&](const Affine &Value, int64_t Size) {
    isl_aff *Row = toAff(N.isl(), P.Source->depth(), Value.poly()).release();
    return isl::manage(isl_pw_aff_from_aff(isl_aff_floor(isl_aff_scale_down_ui(Row, Size))));
  };
  isl::pw_aff Own = TileOf(C.Value, C.Size * C.Scale), Anchor = TileOf(C.Anchor, C.Size);
  return P.Domain.intersect(C.Side < 0   ? Own.lt_set(Anchor)
                            : C.Side > 0 ? Own.gt_set(Anchor)
                                         : Own.eq_set(Anchor));
}

/// A statement on the diagonal, such as a solver's division or the border of a skewed table,
/// belongs within the tile. Returns the diagonal's offset and slope.
static std::pair<Affine, int64_t> findDiagonal(Pieces Text, unsigned Depth, unsigned Around) {
  std::optional<std::pair<Affine, int64_t>> Peeled;
  for (const Piece &P : Text)
    for (int64_t Scale = 1; Scale <= (P.Levels[Around].isTile() ? MaxScale : 1); ++Scale) {
      Affine Gap = skewed(P.Levels[Depth].Value, P.Levels[Around].Value, -Scale);
      if (Gap.Row.isConstant())
        return {Gap, Scale};
      // The first iteration of a row, peeled off, is a border too.
      if (!Peeled && P.Levels[Around].isTile() && all_of(seq(MaxDepth), [&](unsigned D) {
            return Gap.Row.Coef[D] == 0 || P.Source->Extents[D] == 1;
          }))
        if (std::optional<int64_t> Place = minimum(P.Domain, Gap.poly()))
          Peeled = {Affine::of(*Place), Scale};
    }
  return Peeled.value_or(std::pair<Affine, int64_t>({}, 1));
}

MaybeRefusal split(const Target &T) {
  unsigned Depth = T.Depths.front();
  std::optional<unsigned> Around = findLevel(T.Context.N, T.Through, T.Request.Other);
  if (!Around || *Around >= Depth || T.Through.Levels[Depth].isTile())
    return shapeRefusal("loop " + T.Request.Other + " is not around loop " +
                        T.Request.Loops.front());
  if (T.Whole.Text.size() > MaxPieces || !T.Through.Copies.empty())
    return shapeRefusal("the nest cannot be split further");
  OrRefusal<LoopRange> Loop = isolate(T, *Around + 1, Depth);
  if (!Loop)
    return Loop.refusal();
  if (MaybeRefusal Reason = checkUnfixed(*Loop, MaxLevels))
    return Reason;

  auto [Offset, Scale] = findDiagonal(Loop->Text, Depth, *Around);
  std::vector<Piece> Parts[3];
  for (auto [Index, P] : enumerate(Loop->Text)) {
    SmallVector<Piece *, 3> Made;
    for (int Side : {-1, 0, 1}) {
      Cut C{skewed(P.Levels[Depth].Value, Offset, -1), P.Levels[*Around].Value,
            P.Levels[*Around].Size, Side, Scale};
      isl::set Domain = iterationsOf(T.Context.N, P, C);
      std::vector<Piece> &List = Parts[Side + 1];
      if (isEmpty(Domain))
        continue;
      unsigned Shared = *Around + 1;
      if (!List.empty()) {
        auto Last = find_if(Loop->Text, [&](const Piece &Old) {
          return Old.Name == StringRef(List.back().Name).drop_back();
        });
        Shared = sharedDepth(Pieces(Last, &P + 1));
      }
      Piece &Part = List.emplace_back(P);
      Part.Name += "bwa"[Side + 1];
      Part.Domain = Domain;
      Part.Cuts.push_back(C);
      Part.Shared = Shared;
      Made.push_back(&Part);
    }
    double Within = std::min(0.5, double(P.Levels[*Around].Size) / TypicalExtent);
    for (Piece *Part : Made)
      if (Made.size() > 1)
        Part->Share *=
            Part->Cuts.back().Side == 0 ? Within : (1 - Within) / double(Made.size() - 1);
  }
  std::vector<Piece> &Text = T.Whole.Text;
  auto Begin = Text.begin() + (Loop->Text.data() - Text.data());
  auto All = to_vector(concat<Piece>(Parts[0], Parts[1], Parts[2]));
  if (All.empty())
    return quotaRefusal();
  All.front().Shared = Begin->Shared;
  Text.insert(Text.erase(Begin, Begin + ptrdiff_t(Loop->Text.size())), All.begin(), All.end());
  return std::nullopt;
}

} // namespace weft
