#include "TileEmitter.h"

using namespace llvm;

namespace weft {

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

void TileEmitter::inRounds(Emit Body, size_t Index) {
  if (Index == Rounds.size())
    return Body();
  B.forEach(Rounds[Index].Values, 1, /*IsFinal=*/true, [&](Value *Current) {
    B.bind(Rounds[Index].Counter, Current);
    inRounds(Body, Index + 1);
  });
  // Addresses that no round moves may still mention its counter.
  B.bind(Rounds[Index].Counter, Rounds[Index].Values.Least);
}

void TileEmitter::emitEdge(Value *From, Value *To) {
  // Rows of different lengths run one by one, and keep their lanes.
  bool KeepsLanes = canRunRowByRow(Text) && Parts.size() == 1 &&
                    none_of(Parts.front().Along, [&](const Poly &Bound) {
                      return !Bound.coefficientOf(Across.size()).isZero();
                    });
  std::vector<Piece> Rest = KeepsLanes ? rowByRow(Text) : sequential(Text);
  for (auto [Index, Limit] : enumerate(std::array{From, To})) {
    if (!Limit)
      continue;
    // The tile of one row has edges of its own, which need other symbols.
    SymbolId Id = B.extraSymbol(2 * MaxLevels + 2 * KeepsLanes + Index);
    B.bind(Id, Limit);
    for (auto [Old, P] : zip(Text, Rest)) {
      Poly Past = Old.Levels[Stream].Value.poly() - Poly::symbol(Id);
      P.Domain = P.Domain.intersect(
          whereNonNegative(N.isl(), P.Source->depth(), Index ? Poly(-1) - Past : Past));
    }
  }
  if (KeepsLanes)
    return Loops.emitLoop(Rest, Stream, Known);
  Loops.emitPlain(Rest, Stream, Known, /*IsFinal=*/true);
}

/// Such a loop waits for memory, and once it is unrolled the prefetcher loses its stride. The runs
/// in a tile are too short for the prefetcher anyway.
static bool storesAcrossRows(const Nest &N, const Piece &P, const RegisterTile &Body) {
  return none_of(P.Levels,
                 [&](const Level &L) {
                   return L.isTile() && L.Value == P.Levels[Body.StreamDepth].Value;
                 }) &&
         any_of(Body.Families,
                [&](const Family &F) { return F.IsWritten && !F.Where.distance(N, F.StreamStep); });
}

/// Runs \p Body over \p Steps, which hold at least one window; for a tail, over what windows leave.
void TileEmitter::emitSteady(const RegisterTile &Body, Range Steps, Cover Points) {
  prepare(Body, Steps, Points);
  Value *Holds = nullptr;
  if (Body.Premise) {
    Values Counters = countersOf(0, First);
    for (unsigned I = 0; I < Across.size() && Points == Cover::Partial; ++I)
      for (auto [D, Counter] : enumerate(Counters))
        Counter = B.add(
            Counter, B.scale(ActivePoint[I + 1], B.index(Body.Frames.front().Steps[Across[I]][D])));
    Holds = Loops.evaluate(Body.Premise, &Text.front(), Counters);
    Loops.Computed.clear();
  }
  B.ifThen(Holds, [&] {
    if (Rounds.empty())
      emitOps(/*Invariant=*/true, /*Stores=*/false);
    // Slots carry the values from round to round, until SROA turns them into phis.
    SmallVector<std::pair<OpId, AllocaInst *>> Carried;
    for (auto [Id, Op] : enumerate(Body.Ops))
      if (Op.IsLive && Op.Kind == TileOp::Carried) {
        Value *Initial = emitFirstValue(Op);
        B.CreateStore(Initial, Carried.emplace_back(Id, B.stackSlot(Initial->getType())).second);
      }
    if (!isMasked())
      prefetchNextTile();
    auto Fetch = [&](AllocaInst *Slot) { return B.CreateLoad(Slot->getAllocatedType(), Slot); };
    inRounds([&] {
      if (!Rounds.empty())
        emitOps(/*Invariant=*/true, /*Stores=*/false);
      BasicBlock *Before = B.GetInsertBlock();
      auto EmitWindow = [&](Value *Done) {
        for (auto [Id, Slot] : Carried)
          Results[Id] = Fetch(Slot);
        Preheader = Before->getTerminator();
        Progress = Done;
        if (!isMasked())
          prefetchRows();
        emitOps(/*Invariant=*/false, /*Stores=*/true);
        for (auto [Id, Slot] : Carried)
          B.CreateStore(Results[Body.Ops[Id].Next], Slot);
      };
      // After scalar replacement alone, LLVM may unroll and vectorize as it would the original.
      bool IsFinal = Text.front().depth() > Stream + 1 || storesAcrossRows(N, Text.front(), Body);
      Value *Count = B.countOf(Steps), *Window = B.index(Body.Window);
      if (Points == Cover::Tail) {
        B.SetInsertPoint(B.CreateBr(B.newBlock("weft.tail"))->getSuccessor(0));
        EmitWindow(B.CreateSub(Count, B.CreateURem(Count, Window)));
      } else if (Value *Last = B.CreateSub(Count, Window); Points == Cover::Overlapping) {
        B.forEach({B.index(0), B.CreateSub(Last, B.index(1))}, Body.Window, IsFinal, EmitWindow);
        EmitWindow(Last);
      } else {
        B.repeat({B.index(0), Last}, Body.Window, IsFinal, EmitWindow);
      }
      Preheader = nullptr;
    });
    for (auto [Id, Slot] : Carried)
      Results[Body.Ops[Id].Next] = Fetch(Slot);
    emitOps(/*Invariant=*/true, /*Stores=*/true);
  });
}

/// Runs the iterations from Owned.Least up to, and not including, Owned.Most; null means all.
void TileEmitter::emitStream(const RegisterTile &Body, const RegisterTile *Partial, Value *IsFull,
                             Range Steady, Range Owned) {
  int64_t Window = Body.Window;
  Value *Length = B.max(B.countOf(Steady), B.index(0));
  Value *Windows = B.CreateUDiv(Length, B.index(Window)), *Runs = B.CreateIsNotNull(Windows);
  Value *Whole = B.scale(Windows, B.index(Window));
  for (const Round &R : Rounds)
    Runs = B.CreateAnd(B.CreateICmpSLE(R.Values.Least, R.Values.Most), Runs);
  LastWindow Last = Window > 1 && !Partial ? Body.lastWindow(N, Loops.Core) : LastWindow::Scalar;
  bool Overlaps = Last == LastWindow::Overlaps, HasTail = Last == LastWindow::Masked;
  Value *Done = HasTail ? Length : Overlaps ? B.CreateSelect(Runs, Length, Whole) : Whole;
  Value *End = B.add(Steady.Least, Done);
  Range Steps{Steady.Least,
              B.CreateSub(B.add(Steady.Least, Overlaps ? Length : Whole), B.index(1))};

  if (isRagged(1))
    emitEdge(Owned.Least, Steady.Least);
  auto EmitFull = [&] { emitSteady(Body, Steps, Overlaps ? Cover::Overlapping : Cover::Whole); };
  auto EmitMasked = [&] {
    B.ifThen(findActivePoint(), [&] { emitSteady(*Partial, Steps, Cover::Partial); });
  };
  B.ifThen(Runs, [&] { B.ifThen(Partial ? IsFull : nullptr, EmitFull, EmitMasked); });
  if (HasTail)
    B.ifThen(B.CreateICmpNE(Length, Whole), [&] { emitSteady(Body, Steady, Cover::Tail); });
  if (isRagged(-1) || (Window > 1 && !HasTail))
    emitEdge(End, Owned.Most);
}

/// One copy of the code serves both parts, in the order in which the stream meets them.
void TileEmitter::emitTwoParts(const RegisterTile &Body) {
  Value *Far = B.index(int64_t(1) << 50);
  auto Ranges = map_to_vector(Parts, [&](const Part &P) {
    Range R = steadyRange(P);
    Value *Runs = B.CreateAnd(B.CreateICmpSLE(R.Least, R.Most), isFull(P));
    return Range{B.CreateSelect(Runs, R.Least, Far), B.CreateSelect(Runs, R.Most, B.index(0))};
  });
  Value *IsInOrder = B.CreateICmpSLE(Ranges[0].Least, Ranges[1].Least);
  Value *Border = B.max(Ranges[0].Least, Ranges[1].Least);
  B.repeat({B.index(0), B.index(1)}, 1, /*IsFinal=*/true, [&](Value *Turn) {
    Value *IsFirst = B.CreateIsNull(Turn), *Which = B.CreateICmpEQ(IsFirst, IsInOrder);
    Range Steady{B.CreateSelect(Which, Ranges[0].Least, Ranges[1].Least),
                 B.CreateSelect(Which, Ranges[0].Most, Ranges[1].Most)};
    emitStream(
        Body, nullptr, nullptr, Steady,
        {B.CreateSelect(IsFirst, B.CreateNeg(Far), Border), B.CreateSelect(IsFirst, Border, Far)});
  });
}

void TileEmitter::run() {
  for (const Round &R : Rounds)
    B.bind(R.Counter, R.Values.Least);
  std::optional<RegisterTile> Body = buildRegisterTile(N, Text), Partial;
  if (!Body || Body->isTooScattered(N, Loops.Core) || !findBounds())
    return inRounds([&] { Loops.emitPlain(sequential(Text), Stream, Known, /*IsFinal=*/false); });
  B.HasFailed |= !Rounds.empty() && (isRagged(1) || isRagged(-1));

  Value *IsFull = isFull(Parts.front());
  if (Parts.size() > 1)
    IsFull = B.CreateOr(isFull(Parts.back()), IsFull);
  if (usesMasks(Text) && HaveSameEdges && !Parts.front().Edges.empty())
    Partial = buildRegisterTile(N, Text, /*ForMasks=*/true);
  bool LacksMasks = Partial && Partial->countLaneLoads(N, Loops.Core) > MaxLaneLoads;
  if (LacksMasks)
    Partial.reset();
  if (!Across.empty() && followsStream(Text.front(), Text.front().Levels.back()) &&
      Body->mayThrash(Loops.Core.L1Ways))
    IsFull = B.CreateAnd(areRowsSpread(*Body), IsFull);

  auto EmitJammed = [&] {
    if (Parts.size() > 1)
      return emitTwoParts(*Body);
    emitStream(*Body, Partial ? &*Partial : nullptr, IsFull, steadyRange(Parts.front()), {});
  };
  auto EmitUnjammed = [&] {
    // The lanes become a plain inner loop, which LLVM can vectorize at any length.
    if (LacksMasks)
      return Loops.emitPlain(sequential(Text), Stream, Known, /*IsFinal=*/false);
    if (!usesMasks(Text) && canRunRowByRow(Text))
      return Loops.emitLoop(rowByRow(Text), Stream, Known);
    std::vector<Piece> Rows = unjammed(Text);
    // With no vector left, isl's own loops are as good, and shorter.
    if (!Across.empty() && Rows.front().Levels.back().Kind == Role::Lanes)
      Loops.emitLoop(Rows, Stream, Known);
    else if (!Across.empty() || !HaveSameEdges)
      Loops.emitPlain(sequential(Rows), Stream, Known, /*IsFinal=*/true);
  };
  B.ifThen(Partial ? nullptr : IsFull, EmitJammed, [&] { inRounds(EmitUnjammed); });
}

/// \p Text is the loop at \p Depth: the stream, or the first of the rounds around it.
void LoopEmitter::emitTile(Pieces Text, unsigned Depth, const isl::set &Known) {
  SmallVector<TileEmitter::Round> Rounds;
  Entry Inner{{}, Text.vec(), Known};
  for (; Depth < Text.front().streamDepth(); ++Depth) {
    std::optional<Entry> Loop = enter(Inner.Inside, Depth, Inner.Known);
    if (!Loop)
      return;
    Inner = std::move(*Loop);
    Rounds.push_back({B.extraSymbol(Depth), Inner.Values});
    B.bind(B.extraSymbol(Depth), Inner.Values.Least);
  }
  TileEmitter(*this, Inner.Inside, Inner.Known, Rounds).run();
}

} // namespace weft
