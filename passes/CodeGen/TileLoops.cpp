#include "TileEmitter.h"

using namespace llvm;

namespace weft {

/// Past this, masks cost more code than the rare partial tile is worth.
constexpr size_t MaxLaneLoads = 100;

/// \p Text as ordinary loops in the same order.
static std::vector<Piece> sequential(Pieces Text) {
  std::vector<Piece> Result(Text.begin(), Text.end());
  for (auto [Old, New] : zip(Text, Result)) {
    New.Levels.erase(std::remove_if(New.Levels.begin() + Old.streamDepth() + 1, New.Levels.end(),
                                    [&](const Level &L) { return followsStream(Old, L); }),
                     New.Levels.end());
    for (Level &L : New.Levels)
      L.Kind = Role::Sequential;
    New.Shared = New.depth();
  }
  return Result;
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
  for (const Piece &P : Text) {
    SmallVector<Poly> Rows{P.Levels[Stream].Value.poly()};
    for (auto [Depth, Origin] : zip(Across, Origins))
      Rows.push_back(P.Levels[Depth].Value.poly() - Origin);
    isl::set Points =
        P.Domain.apply(toMap(N.isl(), P.Source->depth(), Rows)).gist_params(Known).coalesce();
    if (!isConvex(Points))
      return false;
    std::set<Poly> Along, Edges;
    for (const Constraints &Part : convexParts(Points))
      for (const Poly &Bound : Part)
        if (!Bound.coefficientOf(0).isZero())
          Along.insert(Bound);
        else if (atWorstPoint(Bound).asConstant().value_or(-1) < 0)
          Edges.insert(Bound);
    HaveSameStreamBounds &= &P == &Leader || Along == StreamBounds;
    HaveSameEdges &= &P == &Leader || Edges == EdgeBounds;
    StreamBounds.merge(Along);
    EdgeBounds.merge(Edges);
  }
  return true;
}

Poly TileEmitter::atWorstPoint(Poly Bound) const {
  for (auto [Index, Depth] : enumerate(Across)) {
    bool Falls = Bound.coefficientOf(Index + 1).constantTerm() < 0;
    Bound = Bound.substitute(Index + 1, Falls ? Text.front().Levels[Depth].Width - 1 : 0);
  }
  return Bound;
}

/// The iterations before \p Limit, or from it on.
void TileEmitter::emitEdge(Value *Limit, bool IsBefore) {
  SymbolId Id = B.extraSymbol(MaxLevels);
  B.bind(Id, Limit);
  std::vector<Piece> Rest = sequential(Text);
  for (Piece &P : Rest) {
    Poly Past = P.Levels[Stream].Value.poly() - Poly::symbol(Id);
    P.Domain = P.Domain.intersect(
        whereNonNegative(N.isl(), P.Source->depth(), IsBefore ? Poly(-1) - Past : Past));
  }
  Loops.emitPlain(Rest, Stream, Known, /*IsFinal=*/true);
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
  for (const Poly &Bound : EdgeBounds)
    Runs = B.CreateAnd(B.CreateIsNotNeg(B.evaluate(Bound, ActivePoint)), Runs);
  Value *Next = B.CreateNSWAdd(Number, B.index(1));
  B.markFinal(B.CreateCondBr(B.CreateOr(B.CreateICmpEQ(Next, B.index(Points)), Runs), Done, Try),
              true);
  Number->addIncoming(B.index(0), Before);
  Number->addIncoming(Next, Try);
  B.SetInsertPoint(Done);
  return Runs;
}

/// Runs \p Body from each of \p Steps, a window apart; there is at least one.
void TileEmitter::emitSteady(const RegisterTile &Body, Range Steps, bool IsMasked) {
  prepare(Body, Steps.Least, IsMasked);
  Value *Holds = nullptr;
  if (Body.Premise) {
    Values Counters = countersOf(0, First);
    for (unsigned I = 0; I < Across.size() && IsMasked; ++I)
      for (auto [D, Counter] : enumerate(Counters))
        Counter = B.add(
            Counter, B.scale(ActivePoint[I + 1], B.index(Body.Frames.front().Steps[Across[I]][D])));
    Holds = Loops.evaluate(Body.Premise, &Text.front(), Counters);
    Loops.Computed.clear();
  }
  B.ifThen(Holds, [&] {
    emitOps(/*Invariant=*/true, /*Stores=*/false);
    SmallVector<std::pair<OpId, Value *>> Carried;
    for (auto [Id, Op] : enumerate(Body.Ops))
      if (Op.IsLive && Op.Kind == TileOp::Carried)
        Carried.emplace_back(Id, emitFirstValue(Op));
    if (!IsMasked)
      prefetchNextTile();
    BasicBlock *Before = B.GetInsertBlock();
    // After scalar replacement alone, LLVM may unroll and vectorize as it would the original.
    bool IsFinal = Text.front().depth() > Stream + 1;
    B.repeat(
        {B.index(0), B.CreateSub(Steps.Most, Steps.Least)}, Body.Window, IsFinal, [&](Value *Done) {
          for (auto [Id, Initial] : Carried) {
            PHINode *Phi = B.CreatePHI(Initial->getType(), 2);
            Phi->addIncoming(Initial, Before);
            Results[Id] = Phi;
          }
          Preheader = Before->getTerminator();
          Progress = Done;
          emitOps(/*Invariant=*/false, /*Stores=*/true);
          for (auto [Id, Initial] : Carried)
            cast<PHINode>(Results[Id])->addIncoming(Results[Body.Ops[Id].Next], B.GetInsertBlock());
        });
    Preheader = nullptr;
    emitOps(/*Invariant=*/true, /*Stores=*/true);
  });
}

/// The loads that a partial tile would make one lane at a time.
size_t TileEmitter::countLaneLoads(const RegisterTile &Body) const {
  size_t Count = 0;
  for (const TileOp &Op : Body.Ops)
    if (Op.IsLive && Op.Kind == TileOp::Load && !Body.Families[Op.Family].Where.Buffer &&
        (!Loops.Core.HasMaskedLoads || N.bytesOf(Op.Type) < 4))
      Count += Op.Lanes;
  return Count;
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

void TileEmitter::run() {
  std::optional<RegisterTile> Body = buildRegisterTile(N, Text), Partial;
  if (!Body || !findBounds())
    return Loops.emitPlain(sequential(Text), Stream, Known, /*IsFinal=*/false);
  Value *IsFull = B.getTrue();
  for (const Poly &Bound : EdgeBounds)
    IsFull = B.CreateAnd(B.CreateIsNotNeg(B.evaluate(atWorstPoint(Bound))), IsFull);
  if (usesMasks(Text) && HaveSameEdges && !EdgeBounds.empty())
    Partial = buildRegisterTile(N, Text, /*ForMasks=*/true);
  if (Partial && countLaneLoads(*Partial) > MaxLaneLoads)
    Partial.reset();
  if (!Across.empty() && followsStream(Text.front(), Text.front().Levels.back()) &&
      Body->mayThrash(Loops.Core.L1Ways))
    IsFull = B.CreateAnd(areRowsSpread(*Body), IsFull);

  auto EmitStream = [&] {
    Range Steady{};
    bool HasHead = !HaveSameStreamBounds, HasTail = !HaveSameStreamBounds;
    for (const Poly &Bound : StreamBounds) {
      int64_t Factor = Bound.coefficientOf(0).constantTerm();
      B.narrow(Steady, Factor, B.evaluate(atWorstPoint(Bound).substitute(0, 0)));
      (Factor > 0 ? HasHead : HasTail) |=
          Bound.mentions([](SymbolId Id) { return Id > 0 && Id < MaxDepth; });
    }
    if (!Steady.Least || !Steady.Most) {
      B.HasFailed = true;
      return;
    }
    int64_t Window = Body->Window;
    Value *Length = B.max(B.add(B.CreateSub(Steady.Most, Steady.Least), B.index(1)), B.index(0));
    Value *Windows = B.CreateUDiv(Length, B.index(Window)), *Runs = B.CreateIsNotNull(Windows);
    Value *End = B.add(Steady.Least, B.scale(Windows, B.index(Window)));
    Range Steps{Steady.Least, B.CreateSub(End, B.index(1))};
    // Where a second run does no harm, the last window overlaps the one before it.
    bool Overlaps = Window > 1 && !Partial && Body->isIdempotent();
    if (HasHead)
      emitEdge(Steady.Least, /*IsBefore=*/true);
    auto EmitFull = [&] {
      if (!Overlaps)
        return emitSteady(*Body, Steps, false);
      Value *Again = B.CreateZExt(B.CreateICmpNE(Steps.Most, Steady.Most), B.getInt64Ty());
      B.repeat({B.index(0), Again}, 1, /*IsFinal=*/true, [&](Value *Round) {
        Value *IsFirst = B.CreateIsNull(Round),
              *Last = B.CreateSub(Steady.Most, B.index(Window - 1));
        Value *From = B.CreateSelect(IsFirst, Steps.Least, Last);
        emitSteady(*Body, {From, B.CreateSelect(IsFirst, Steps.Most, Last)}, false);
      });
    };
    auto EmitMasked = [&] {
      B.ifThen(findActivePoint(), [&] { emitSteady(*Partial, Steps, true); });
    };
    B.ifThen(Runs, [&] { B.ifThen(Partial ? IsFull : nullptr, EmitFull, EmitMasked); });
    if (Overlaps)
      End = B.CreateSelect(Runs, B.add(Steady.Most, B.index(1)), End);
    if (HasTail || Window > 1)
      emitEdge(End, /*IsBefore=*/false);
  };
  auto EmitUnjammed = [&] {
    std::vector<Piece> Rows = unjammed(Text);
    // With no vector left, isl's own loops are as good, and shorter.
    if (Across.empty() || Rows.front().Levels.back().Kind != Role::Lanes) {
      if (!Across.empty() || !HaveSameEdges)
        Loops.emitPlain(sequential(Rows), Stream, Known, /*IsFinal=*/true);
    } else {
      Loops.emitLoop(Rows, Stream, Known);
    }
  };
  B.ifThen(Partial ? nullptr : IsFull, EmitStream, EmitUnjammed);
}

void LoopEmitter::emitTile(Pieces Text, const isl::set &Known) {
  TileEmitter(*this, Text, Known).run();
}

} // namespace weft
