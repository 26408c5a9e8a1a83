// Where a register tile runs whole, and where the domain cuts it.
#include "TileEmitter.h"

using namespace llvm;

namespace weft {

bool TileEmitter::areRounds(const Nest &N, Pieces Text, unsigned Depth) {
  const Piece &P = Text.front();
  if (P.streamDepth() == P.depth() || P.Levels[Depth].isTile() || !isOneBody(Text) ||
      any_of(Text, [&](const Piece &X) {
        return !X.Cuts.empty() || !isEqual(X.Source->Domain, P.Source->Domain);
      }))
    return false;
  std::optional<RegisterTile> Tile = buildRegisterTile(N, Text);
  return Tile && Depth + Tile->countRounds(P) >= P.streamDepth();
}

bool TileEmitter::findBounds() {
  const Piece &Leader = Text.front();
  for (unsigned Depth = Stream + 1; Depth < Leader.depth(); ++Depth) {
    const Level &L = Leader.Levels[Depth];
    if (followsStream(Leader, L))
      continue;
    auto Strip = find_if(seq(Stream), [&](unsigned Outer) {
      return Leader.Levels[Outer].Size == L.Width && all_of(Text, [&](const Piece &P) {
               return P.Levels[Outer].Value == P.Levels[Depth].Value;
             });
    });
    if (*Strip == Stream)
      return false;
    Across.push_back(Depth);
    Origins.push_back(Poly::symbol(B.extraSymbol(*Strip)) * L.Width);
  }
  auto AllPoints = map_to_vector(Text, [&](const Piece &P) {
    SmallVector<Poly> Rows{P.Levels[Stream].Value.poly()};
    for (auto [Depth, Origin] : zip(Across, Origins))
      Rows.push_back(P.Levels[Depth].Value.poly() - Origin);
    return P.Domain.apply(toMap(N.isl(), P.Source->depth(), Rows)).gist_params(Known).coalesce();
  });
  if (!all_of(AllPoints, isConvex)) {
    isl::set Apart = isl::manage(isl_set_make_disjoint(AllPoints.front().copy()));
    for (const Constraints &Bounds : convexParts(Apart))
      Parts.push_back(sorted(Bounds));
    HaveSameStreamBounds = HaveSameEdges = false;
    return Parts.size() == 2 && isl_set_involves_locals(Apart.get()) == isl_bool_false &&
           all_of(AllPoints, [&](const isl::set &Points) { return isEqual(Points, Apart); });
  }
  Part &All = Parts.emplace_back();
  for (auto [Index, Points] : enumerate(AllPoints)) {
    std::vector<Constraints> Convex = convexParts(Points);
    Part Own = Convex.empty() ? Part() : sorted(Convex.front());
    HaveSameStreamBounds &= Index == 0 || Own.Along == All.Along;
    HaveSameEdges &= Index == 0 || Own.Edges == All.Edges;
    All.Along.merge(Own.Along);
    All.Edges.merge(Own.Edges);
  }
  return true;
}

TileEmitter::Part TileEmitter::sorted(const Constraints &Bounds) const {
  Part Result;
  for (const Poly &Bound : Bounds)
    if (!Bound.coefficientOf(0).isZero())
      Result.Along.insert(Bound);
    else if (atWorstPoint(Bound).asConstant().value_or(-1) < 0)
      Result.Edges.insert(Bound);
  return Result;
}

Poly TileEmitter::atWorstPoint(Poly Bound) const {
  for (auto [Index, Depth] : enumerate(Across)) {
    bool Falls = Bound.coefficientOf(Index + 1).constantTerm() < 0;
    Bound = Bound.substitute(Index + 1, Falls ? Text.front().Levels[Depth].Width - 1 : 0);
  }
  return Bound;
}

Value *TileEmitter::isFull(const Part &P) {
  Value *Holds = B.getTrue();
  for (const Poly &Bound : P.Edges)
    Holds = B.CreateAnd(B.CreateIsNotNeg(B.evaluate(atWorstPoint(Bound))), Holds);
  return Holds;
}

Range TileEmitter::steadyRange(const Part &P) {
  Range Steady{};
  for (const Poly &Bound : P.Along)
    B.narrow(Steady, Bound.coefficientOf(0).constantTerm(),
             B.evaluate(atWorstPoint(Bound).substitute(0, 0)));
  B.HasFailed |= !Steady.Least || !Steady.Most;
  return Steady.Least && Steady.Most ? Steady : Range{B.index(0), B.index(0)};
}

bool TileEmitter::isRagged(int Side) const {
  return !HaveSameStreamBounds || any_of(Parts.front().Along, [&](const Poly &Bound) {
    return Bound.coefficientOf(0).constantTerm() * Side > 0 &&
           Bound.mentions([](SymbolId Id) { return Id > 0 && Id < MaxDepth; });
  });
}

/// Sets ActivePoint, and returns whether there is one. The first point tried almost always runs.
Value *TileEmitter::findActivePoint() {
  int64_t Points = 1;
  for (unsigned Depth : Across)
    Points *= Text.front().Levels[Depth].Width;
  BasicBlock *Before = B.GetInsertBlock(), *Try = B.newBlock("weft.try"),
             *Done = B.newBlock("weft.found");
  B.CreateBr(Try);
  B.SetInsertPoint(Try);
  PHINode *Number = B.CreatePHI(B.getInt64Ty(), 2);
  ActivePoint = {B.index(0)};
  Value *Rest = Number, *Runs = B.getTrue();
  for (unsigned Depth : Across) {
    Value *Width = B.index(Text.front().Levels[Depth].Width);
    ActivePoint.push_back(B.CreateURem(Rest, Width));
    Rest = B.CreateUDiv(Rest, Width);
  }
  for (const Poly &Bound : Parts.front().Edges)
    Runs = B.CreateAnd(B.CreateIsNotNeg(B.evaluate(Bound, ActivePoint)), Runs);
  Value *Next = B.CreateNSWAdd(Number, B.index(1));
  B.markFinal(B.CreateCondBr(B.CreateOr(B.CreateICmpEQ(Next, B.index(Points)), Runs), Done, Try),
              true);
  Number->addIncoming(B.index(0), Before);
  Number->addIncoming(Next, Try);
  B.SetInsertPoint(Done);
  return Runs;
}

/// Whether the jammed rows fall into different sets of the cache. If not, one row at a time is
/// faster.
Value *TileEmitter::areRowsSpread(const RegisterTile &Body) {
  Value *Spread = B.getTrue();
  for (const Family &F : Body.Families)
    if (Value *Bytes =
            F.Leader->isAffine() ? Cells.bytesAlong(F.Where, F.Steps[Across.front()]) : nullptr;
        Bytes && Bytes != B.index(0))
      Spread = B.CreateAnd(B.CreateIsNotNull(B.CreateAnd(Bytes, ThrashingStride - 1)), Spread);
  return Spread;
}

} // namespace weft
