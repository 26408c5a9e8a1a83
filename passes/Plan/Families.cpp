// Sorts the accesses of a register tile into families.
#include "weft/Model/Fold.h"
#include "weft/Plan/RegisterTile.h"

using namespace llvm;

namespace weft {

static SmallVector<Point, 8> stepsOf(const Piece &P, const Frame &F, const Access &A) {
  SmallVector<Point, 8> Steps;
  for (unsigned Depth = 0; Depth < P.depth(); ++Depth)
    Steps.push_back(subscriptStep(A, F.Steps[Depth]));
  return Steps;
}

static Point offsetOf(const Frame &F, const Access &A) {
  Point Offset = subscriptStep(A, F.Origin);
  for (auto [D, S] : enumerate(A.Subscripts))
    Offset[D] += S.Row.Const;
  return Offset;
}

std::pair<unsigned, Point> familyOf(const RegisterTile &Tile, Pieces Text, unsigned Index,
                                    const Access &A) {
  Location Where = Location::of(Text[Index], A);
  SmallVector<Point, 8> Steps = stepsOf(Text[Index], Tile.Frames[Index], A);
  auto Found = find_if(Tile.Families, [&](const Family &F) {
    if (!A.isAffine() || !F.Leader->isAffine())
      return F.Leader == &A;
    return F.Where == Where && F.Steps == Steps &&
           all_of_zip(
               A.Subscripts, F.Leader->Subscripts,
               [](const Subscript &X, const Subscript &Y) { return X.Symbolic == Y.Symbolic; });
  });
  Point Offset = offsetOf(Tile.Frames[Index], A);
  if (Found != Tile.Families.end())
    for (unsigned D = 0; D < MaxDepth; ++D)
      Offset[D] -= Found->LeaderOffset[D];
  return {Found - Tile.Families.begin(), Offset};
}

/// Whether \p Condition has one value throughout the tile of the single piece \p P.
static bool isUniform(const Piece &P, const Frame &F, const Expr *Condition) {
  bool Uniform = Condition != nullptr;
  forEachNode(Condition, [&](const Expr &E) {
    for (unsigned Depth = P.streamDepth(); Depth < P.depth(); ++Depth) {
      Uniform &= !E.Read || subscriptStep(*E.Read, F.Steps[Depth]) == Point{};
      Uniform &= !E.Formula.mentions(
          [&](SymbolId Id) { return Id < MaxDepth && F.Steps[Depth][Id] != 0; });
    }
    Uniform &= !E.Read || E.Read->Target != P.Source->Write->Target;
  });
  return Uniform;
}

static bool isFolded(const Family &F, Pieces Text) {
  const Piece &P = Text[F.Piece];
  if (!F.IsCached || F.IsTemporary || F.StreamStep != Point{} ||
      P.Levels.back().Kind != Role::Lanes || F.LaneStep != Point{} || !P.Source->Reduction ||
      !foldOf(*P.Source) || !P.Source->Write->namesSameCell(*F.Leader) ||
      F.Where.Target->rank() >= MaxDepth)
    return false;
  // Nothing else may see the cell while it is incomplete.
  return all_of(Text, [&](const Piece &Other) {
    return all_of(Other.Source->accesses(), [&](const Access *A) {
      return A->Target != F.Where.Target || (&Other == &P && A->namesSameCell(*F.Leader));
    });
  });
}

std::optional<RegisterTile> findFamilies(const Nest &N, Pieces Text) {
  RegisterTile Tile;
  unsigned Stream = Tile.StreamDepth = Text.front().streamDepth();
  for (const Piece &P : Text) {
    std::optional<Frame> F = Frame::of(P);
    if (!F || !F->IsExact)
      return std::nullopt;
    for (unsigned Depth = Stream; Depth < P.depth(); ++Depth) {
      bool Follows = Depth > Stream && followsStream(P, P.Levels[Depth]);
      if (Follows != (Depth > Stream && followsStream(Text.front(), Text.front().Levels[Depth])) ||
          (!Follows && F->Steps[Depth] == Point{}))
        return std::nullopt;
    }
    Tile.Frames.push_back(*F);
  }
  if (Text.size() == 1 &&
      isUniform(Text.front(), Tile.Frames.front(), Text.front().Source->Predicate))
    Tile.Premise = Text.front().Source->Predicate;

  SmallPtrSet<const Array *, 4> Uncached(Text.front().Facts.Uncached.begin(),
                                         Text.front().Facts.Uncached.end());
  for (auto [Index, P] : enumerate(Text)) {
    for (const Access *A : P.Source->accesses()) {
      auto [Id, Offset] = familyOf(Tile, Text, Index, *A);
      if (Id == Tile.Families.size()) {
        Family F{Location::of(P, *A), unsigned(Index), A, stepsOf(P, Tile.Frames[Index], *A),
                 Offset};
        F.StreamStep = F.Steps[Stream];
        if (P.Levels.back().Kind == Role::Lanes)
          F.LaneStep = followsStream(P, P.Levels.back()) ? F.StreamStep : F.Steps.back();
        F.IsTemporary = A->Target->IsVariable && holdsAllUses(N, *A->Target, Text) &&
                        layoutOf(*A->Target, Text).IsTemporary;
        Tile.Families.push_back(std::move(F));
      }
      Tile.Families[Id].IsWritten |= A->IsWrite;
    }
    // A register cannot stand for a cell that is touched only sometimes.
    const Statement &S = *P.Source;
    if (S.Predicate != Tile.Premise || !S.Write->isAffine() || !S.Write->Target->ElementType)
      Uncached.insert(S.Write->Target);
    forEachNode(S.roots(), [&](const Expr &E) {
      if (E.Read && ((E.Guard && E.Guard != Tile.Premise) || !E.Read->isAffine()))
        Uncached.insert(E.Read->Target);
    });
  }
  for (Family &F : Tile.Families)
    F.IsCached =
        F.IsTemporary || !Uncached.contains(F.Where.Target) ||
        none_of(Text, [&](const Piece &P) { return P.Source->Write->Target == F.Where.Target; });
  for (Family &F : Tile.Families)
    F.IsFolded = isFolded(F, Text);
  return Tile;
}

} // namespace weft
