#include "TileEmitter.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace weft {

static Type *typeOf(const TileOp &Op) {
  return Op.Lanes == 1 ? Op.Type : FixedVectorType::get(Op.Type, Op.Lanes);
}

static Value *laneOf(Builder &B, Value *V, unsigned Lane) {
  return V && V->getType()->isVectorTy() ? B.CreateExtractElement(V, Lane) : V;
}

static Value *anyLane(Builder &B, Value *Mask) {
  return Mask && Mask->getType()->isVectorTy() ? B.CreateOrReduce(Mask) : Mask;
}

static Value *fromLanes(Builder &B, const TileOp &Op, function_ref<Value *(unsigned)> Make) {
  Value *Result = Op.Lanes == 1 ? Make(0) : PoisonValue::get(typeOf(Op));
  for (unsigned Lane = 0; Lane < Op.Lanes && Op.Lanes > 1; ++Lane)
    Result = B.CreateInsertElement(Result, Make(Lane), Lane);
  return Result;
}

/// 0, Step, 2 * Step, ...
static Value *ramp(Builder &B, unsigned Lanes, int64_t Step) {
  SmallVector<Constant *> Steps;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    Steps.push_back(B.getInt64(Lane * Step));
  return Lanes == 1 ? Steps.front() : ConstantVector::get(Steps);
}

template <typename Fn> auto TileEmitter::beforeLoop(Fn Make) {
  if (!Preheader)
    return Make();
  IRBuilderBase::InsertPointGuard Restore(B);
  B.SetInsertPoint(Preheader->getParent(), Preheader->getIterator());
  return Make();
}

void TileEmitter::prepare(const RegisterTile &Body, Range Steps, Cover Points) {
  Tile = &Body;
  Covered = Points;
  First = Steps.Least;
  Results.assign(Body.Ops.size(), nullptr);
  InstanceMasks.clear();
  if (Points == Cover::Tail) {
    ActivePoint.assign(Across.size() + 1, B.index(0));
    Value *Left =
        B.CreateTrunc(B.CreateURem(B.countOf(Steps), B.index(Body.Window)), B.getInt16Ty());
    for (const Instance &I : Body.Instances) {
      Value *Places = B.add(B.index(I.StreamAt), ramp(B, I.Lanes, 1));
      Places = B.CreateTrunc(Places, Places->getType()->getWithNewBitWidth(16));
      InstanceMasks.push_back(B.CreateICmpSLT(Places, B.splat(Left, I.Lanes)));
    }
  }
  for (const Instance &I :
       ArrayRef(Body.Instances).take_front(Points == Cover::Partial ? Body.Instances.size() : 0)) {
    Value *Mask = B.splat(B.getTrue(), I.Lanes);
    for (const Poly &Bound : Parts.front().Edges) {
      Poly AtFirstLane = Bound;
      for (auto [Index, Depth] : enumerate(Across))
        AtFirstLane = AtFirstLane.substitute(Index + 1, I.At[Depth - Stream - 1]);
      int64_t Step = Bound.coefficientOf(Across.size()).constantTerm();
      Value *Slack = B.evaluate(AtFirstLane);
      if (Step != 0)
        Slack = B.add(Slack, ramp(B, I.Lanes, Step));
      Mask = B.CreateAnd(B.splat(B.CreateIsNotNeg(Slack), I.Lanes), Mask);
    }
    InstanceMasks.push_back(Mask);
  }
}

Values TileEmitter::countersOf(unsigned Index, Value *StreamValue) {
  const Frame &F = Tile->Frames[Index];
  Values Counters;
  for (unsigned D = 0; D < Text[Index].Source->depth(); ++D) {
    Poly Sum = Poly({0}, F.Steps[Stream][D]) + F.Origin[D];
    for (unsigned Depth = 0; Depth < Stream; ++Depth)
      Sum = Sum + Poly({B.extraSymbol(Depth)}, F.Steps[Depth][D]);
    for (auto [Depth, Origin] : zip(Across, Origins))
      Sum = Sum + Origin * F.Steps[Depth][D];
    Counters.push_back(B.evaluate(Sum, StreamValue));
  }
  return Counters;
}

Value *TileEmitter::edgeMask(const TileOp &Op) {
  if (!isMasked())
    return nullptr;
  if (const Copy *Buffer = Op.Memory ? Tile->Families[Op.Family].Where.Buffer : nullptr;
      Buffer && Buffer->Panel && Covered == Cover::Partial) {
    // A panel's strips are whole, even where the array ends.
    const Family &F = Tile->Families[Op.Family];
    auto IsWithinStrip = [&](unsigned Depth) {
      return F.Steps[Depth] == Point{} ||
             (F.Steps[Depth] == Linear::counter(Buffer->Panel->Dimension).Coef &&
              Text.front().Levels[Depth].Width == Buffer->Panel->Width);
    };
    if (all_of(Across, IsWithinStrip))
      return nullptr;
  }
  return beforeLoop([&] {
    Value *Mask = nullptr;
    for (unsigned User : Op.Users) {
      Value *Own = Op.Lanes == Tile->Instances[User].Lanes
                       ? InstanceMasks[User]
                       : B.splat(anyLane(B, InstanceMasks[User]), Op.Lanes);
      Mask = Mask ? B.CreateOr(Mask, Own) : Own;
    }
    return Mask;
  });
}

Value *TileEmitter::bothMasks(Value *Edge, const TileOp &Op) {
  Value *Guard = Op.Guard == NoOp ? nullptr : B.splat(Results[Op.Guard], Op.Lanes);
  return Edge && Guard ? B.CreateLogicalAnd(Edge, Guard) : Edge ? Edge : Guard;
}

Value *TileEmitter::addressOf(const TileOp &Op, Point Offset, Value *Exists, bool MayNotExist) {
  const Family &F = Tile->Families[Op.Family];
  // A constant comes last, so that the cells of one row share a pointer.
  Value *Displacement = B.index(0);
  for (unsigned D = 0; D < F.Where.Target->rank() && Preheader && !Exists; ++D)
    if (Point Unit = Linear::counter(D).Coef; F.Where.distance(N, Unit))
      if (Value *Bytes = Cells.bytesAlong(F.Where, Unit); isa_and_nonnull<Constant>(Bytes))
        Displacement = B.add(Displacement, B.scale(Bytes, B.index(std::exchange(Offset[D], 0))));
  auto AddressAt = [&](Value *StreamValue) {
    Values Counters = countersOf(F.Piece, StreamValue), Subscripts, Offsets;
    const Instance &User = Tile->Instances[Op.Users.front()];
    Point Moved = subscriptStep(*Op.Memory, User.Counters);
    for (auto [D, S] : enumerate(F.Leader->Subscripts)) {
      Subscripts.push_back(B.evaluate(S.poly(), Counters));
      Value *Own = B.index(Offset[D]), *Safe = B.index(Op.Offset[D] - Moved[D]);
      for (unsigned I = 0; I < Across.size() && Exists; ++I)
        Safe = B.add(Safe, B.scale(ActivePoint[I + 1], B.index(F.Steps[Across[I]][D])));
      Offsets.push_back(Exists && Own != Safe ? B.CreateSelect(Exists, Own, Safe) : Own);
    }
    // The row is looked up even where the guard is false, and then it may not exist.
    if ((MayNotExist || Op.Guard != NoOp) && !F.Where.Buffer)
      for (unsigned D = 0; D < F.Where.Target->Tables.size(); ++D)
        Subscripts[D] = Cells.nearestRow(
            *F.Where.Target, D, B.add(Subscripts[D], std::exchange(Offsets[D], B.index(0))));
    return Cells.address(F.Where, Subscripts, Offsets);
  };
  if (!Preheader)
    return AddressAt(First);
  Value *Step = beforeLoop([&] { return Cells.bytesAlong(F.Where, F.StreamStep); });
  if (!Step)
    return B.offset(AddressAt(B.add(First, Progress)), Displacement);
  Value *Start = beforeLoop([&] { return AddressAt(First); });
  return B.offset(B.offset(Start, B.scale(Progress, Step)), Displacement);
}

/// A missing row cannot be looked up in a table. And the missing rows of a partial tile may lie in
/// a page that is not mapped, where even an empty mask costs hundreds of cycles. Those that the
/// stream stores keep their places, since loads would wait for an empty store to the same one.
Value *TileEmitter::rowExists(const TileOp &Op, Value *Edge) {
  const Family &F = Tile->Families[Op.Family];
  bool Matters =
      F.Where.Target->hasTables() || (Covered == Cover::Partial && !(Preheader && F.IsWritten));
  return Matters ? beforeLoop([&] { return anyLane(B, Edge); }) : nullptr;
}

/// 1 or -1 if the lanes of \p Op are neighbours in memory; otherwise 0.
static int64_t directionOf(const Nest &N, const Family &F, const TileOp &Op) {
  int64_t Step =
      Op.Memory->isAffine() && Op.Lanes > 1 ? F.Where.distance(N, F.LaneStep).value_or(0) : 0;
  return std::abs(Step) == 1 ? Step : 0;
}

static Value *inOrder(Builder &B, Value *V, int64_t Direction) {
  return Direction < 0 ? B.CreateVectorReverse(V) : V;
}

/// Loads the lanes of \p Op, or stores \p Stored, in whole vectors with the cells between masked.
Value *TileEmitter::emitSpaced(const TileOp &Op, int64_t Spacing, Value *Stored) {
  const Family &F = Tile->Families[Op.Family];
  Align Alignment = Cells.alignmentOf(F.Where, *Op.Memory);
  Value *Mask = bothMasks(edgeMask(Op), Op), *Address = addressOf(Op, Op.Offset);
  Mask = Mask ? Mask : B.splat(B.getTrue(), Op.Lanes);
  Values Loaded;
  for (int64_t Part = 0; Part < Spacing; ++Part) {
    SmallVector<int> Picks;
    for (int64_t Cell : seq(Part * Op.Lanes, (Part + 1) * Op.Lanes))
      Picks.push_back(int(Cell % Spacing ? Op.Lanes : Cell / Spacing));
    Value *Own = B.CreateShuffleVector(Mask, Constant::getNullValue(Mask->getType()), Picks);
    Value *At = B.offset(Address, B.index(Part * Op.Lanes * N.bytesOf(Op.Type)));
    Instruction *Access =
        Stored ? B.CreateMaskedStore(B.CreateShuffleVector(Stored, Picks), At, Alignment, Own)
               : B.CreateMaskedLoad(typeOf(Op), At, Alignment, Own,
                                    Constant::getNullValue(typeOf(Op)));
    Cells.annotate(Access, F.Where, Op.Memory);
    Loaded.push_back(Access);
  }
  return Stored ? nullptr
                : B.CreateShuffleVector(concatenateVectors(B, Loaded),
                                        createStrideMask(0, Spacing, Op.Lanes));
}

Value *TileEmitter::emitLoad(const TileOp &Op) {
  if (int64_t Spacing = Tile->spacingOf(N, Op, Loops.Core))
    return emitSpaced(Op, Spacing, nullptr);
  const Family &F = Tile->Families[Op.Family];
  Align Alignment = Cells.alignmentOf(F.Where, *Op.Memory);
  Value *Edge = edgeMask(Op);
  int64_t Direction = directionOf(N, F, Op);
  auto Annotated = [&](Instruction *Load) {
    Cells.annotate(Load, F.Where, Op.Memory);
    return Load;
  };
  bool NeedsMask = Edge || Op.Guard != NoOp;
  if (Direction && (!NeedsMask || Loops.Core.masksLoadsOf(N.bytesOf(Op.Type)))) {
    Value *Address = addressOf(Op, moved(Op.Offset, F.LaneStep, Direction < 0 ? Op.Lanes - 1 : 0),
                               rowExists(Op, Edge));
    if (!NeedsMask)
      return inOrder(B, Annotated(B.CreateAlignedLoad(typeOf(Op), Address, Alignment)), Direction);
    Value *Mask = inOrder(B, bothMasks(Edge, Op), Direction);
    return inOrder(B,
                   Annotated(B.CreateMaskedLoad(typeOf(Op), Address, Alignment, Mask,
                                                Constant::getNullValue(typeOf(Op)))),
                   Direction);
  }
  if (Op.Lanes > 1 && !Op.Memory->Address && F.LaneStep == Point{}) {
    Value *Address = addressOf(Op, Op.Offset, beforeLoop([&] { return anyLane(B, Edge); }));
    Value *One = B.valueIf(anyLane(B, bothMasks(Edge, Op)), [&] {
      return Annotated(B.CreateAlignedLoad(Op.Type, Address, Alignment));
    });
    return B.splat(One, Op.Lanes);
  }
  // Lanes outside a partial tile read some other lane's cell, which needs no branch.
  Value *Mask = Op.Guard != NoOp || Op.Memory->Address ? bothMasks(Edge, Op) : nullptr;
  return fromLanes(B, Op, [&](unsigned Lane) {
    Value *Address = Op.Memory->Address
                         ? laneOf(B, Results[Op.Inputs[0]], Lane)
                         : addressOf(Op, moved(Op.Offset, F.LaneStep, Lane),
                                     beforeLoop([&] { return laneOf(B, Edge, Lane); }));
    return B.valueIf(laneOf(B, Mask, Lane),
                     [&] { return Annotated(B.CreateAlignedLoad(Op.Type, Address, Alignment)); });
  });
}

/// The lanes that nothing reads may lie outside the array, so they are not loaded.
Value *TileEmitter::emitFirstValue(const TileOp &Carried) {
  if (const Family &F = Tile->Families[Carried.Family]; F.IsFolded)
    return B.splat(foldOf(*Text[F.Piece].Source)->Identity, Carried.Lanes);
  if (Carried.Picks.size() == Carried.Lanes)
    return emitLoad(Carried);
  return fromLanes(B, Carried, [&](unsigned Lane) -> Value * {
    TileOp One = Carried;
    One.Lanes = 1;
    One.Offset = moved(Carried.Offset, Tile->Families[Carried.Family].LaneStep, Lane);
    return is_contained(Carried.Picks, Lane) ? emitLoad(One) : Constant::getNullValue(Carried.Type);
  });
}

/// Folds the partial results into their cell.
void TileEmitter::emitFold(const TileOp &Op) {
  const Family &F = Tile->Families[Op.Family];
  Fold Kind = *foldOf(*Text[F.Piece].Source);
  Align Alignment = Cells.alignmentOf(F.Where, *Op.Memory);
  Value *Address = addressOf(Op, Op.Offset), *Partial = Results[Op.Inputs[0]];
  unsigned Lanes = Op.Lanes;
  for (; Lanes % 2 == 0 && Lanes > 2; Lanes /= 2) {
    Value *Low = B.CreateShuffleVector(Partial, createSequentialMask(0, Lanes / 2, 0));
    Partial = B.combine(
        Kind, Low, B.CreateShuffleVector(Partial, createSequentialMask(Lanes / 2, Lanes / 2, 0)));
  }
  LoadInst *Old = B.CreateAlignedLoad(Op.Type, Address, Alignment);
  Cells.annotate(Old, F.Where, Op.Memory);
  Value *Total = Old;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    Total = B.combine(Kind, Total, laneOf(B, Partial, Lane));
  Cells.annotate(B.CreateAlignedStore(Total, Address, Alignment), F.Where, Op.Memory);
}

void TileEmitter::emitStore(const TileOp &Op) {
  const Family &F = Tile->Families[Op.Family];
  if (F.IsFolded)
    return emitFold(Op);
  if (int64_t Spacing = Tile->spacingOf(N, Op, Loops.Core)) {
    emitSpaced(Op, Spacing, Results[Op.Inputs[0]]);
    return;
  }
  Align Alignment = Cells.alignmentOf(F.Where, *Op.Memory);
  Value *Stored = Results[Op.Inputs[0]], *Edge = edgeMask(Op), *Mask = bothMasks(Edge, Op);
  if (int64_t Direction = directionOf(N, F, Op)) {
    Value *Address = addressOf(Op, moved(Op.Offset, F.LaneStep, Direction < 0 ? Op.Lanes - 1 : 0),
                               rowExists(Op, Edge));
    Stored = inOrder(B, Stored, Direction);
    auto Whole = [&] {
      Cells.annotate(B.CreateAlignedStore(Stored, Address, Alignment), F.Where, Op.Memory);
    };
    // Conditional updates are mostly rare, and masked stores are slow before AVX-512.
    bool IsSlow = !Loops.Core.HasCheapMaskedStores;
    auto Some = [&] {
      B.ifThen(IsSlow ? anyLane(B, Mask) : nullptr, [&] {
        Cells.annotate(B.CreateMaskedStore(Stored, Address, Alignment, inOrder(B, Mask, Direction)),
                       F.Where, Op.Memory);
      });
    };
    if (Mask && !(IsSlow && Op.Guard == NoOp))
      return Some();
    return B.ifThen(Mask ? B.CreateAndReduce(Mask) : nullptr, Whole, Some);
  }
  for (unsigned Lane = 0; Lane < Op.Lanes; ++Lane) {
    Value *Address =
        Op.Memory->Address
            ? laneOf(B, Results[Op.Inputs[1]], Lane)
            : addressOf(Op, moved(Op.Offset, F.LaneStep, Lane),
                        rowExists(Op, beforeLoop([&] { return laneOf(B, Edge, Lane); })));
    B.ifThen(laneOf(B, Mask, Lane), [&] {
      Cells.annotate(B.CreateAlignedStore(laneOf(B, Stored, Lane), Address, Alignment), F.Where,
                     Op.Memory);
    });
  }
}

/// Transposes a square block in log n rounds. Each round exchanges one bit of the row number with
/// one of the lane number, in a pattern that vector units have one instruction for.
static void transpose(Builder &B, MutableArrayRef<Value *> Rows) {
  int Size = int(Rows.size());
  for (int Bit = Size / 2; Bit > 0; Bit /= 2)
    for (int Row = 0; Row < Size; ++Row) {
      if (Row & Bit)
        continue;
      SmallVector<int> Low, High;
      for (int Lane = 0; Lane < Size; ++Lane) {
        Low.push_back(Lane & Bit ? Size + Lane - Bit : Lane);
        High.push_back(Low.back() + Bit);
      }
      Value *Upper = B.CreateShuffleVector(Rows[Row], Rows[Row + Bit], Low);
      Rows[Row + Bit] = B.CreateShuffleVector(Rows[Row], Rows[Row + Bit], High);
      Rows[Row] = Upper;
    }
}

void TileEmitter::emitBlock(const TileOp &Op) {
  const Family &F = Tile->Families[Op.Family];
  Align Alignment = Cells.alignmentOf(F.Where, *Op.Memory);
  bool IsBackward = F.Where.distance(N, F.StreamStep) == -1;
  auto RowAddress = [&](unsigned Lane) {
    return addressOf(
        Op, moved(moved(Op.Offset, F.LaneStep, Lane), F.StreamStep, IsBackward ? Op.Lanes - 1 : 0));
  };
  SmallVector<Value *> &Block = Columns[&Op] =
      map_to_vector(Op.Inputs, [&](OpId Id) { return Results[Id]; });
  if (Op.Kind == TileOp::LoadBlock) {
    for (unsigned Lane = 0; Lane < Op.Lanes; ++Lane) {
      LoadInst *Row = B.CreateAlignedLoad(typeOf(Op), RowAddress(Lane), Alignment);
      Cells.annotate(Row, F.Where, Op.Memory);
      Block.push_back(Row);
    }
    transpose(B, Block);
  }
  if (IsBackward)
    std::ranges::reverse(Block);
  if (Op.Kind == TileOp::StoreBlock) {
    transpose(B, Block);
    for (auto [Lane, Row] : enumerate(Block))
      Cells.annotate(B.CreateAlignedStore(Row, RowAddress(Lane), Alignment), F.Where, Op.Memory);
  }
}

Value *TileEmitter::emitLeaf(const TileOp &Op) {
  if (Op.Source->IsInvariant)
    return B.invariant(Op.Source);
  const Instance &User = Tile->Instances[Op.Users.front()];
  const Piece &P = Text[User.Piece];
  const Point &LaneStep =
      Tile->Frames[User.Piece].Steps[followsStream(P, P.Levels.back()) ? Stream : P.depth() - 1];
  Values Counters = countersOf(User.Piece, Preheader ? B.add(First, Progress) : First);
  for (auto [D, Counter] : enumerate(Counters)) {
    Counter = B.add(Counter, B.index(User.Counters[D]));
    if (Op.Lanes == 1 || LaneStep[D] == 0)
      continue;
    Type *Narrow = Op.Type->isIntegerTy() ? Op.Type : B.getInt64Ty();
    Value *Steps =
        B.CreateTrunc(ramp(B, Op.Lanes, LaneStep[D]), FixedVectorType::get(Narrow, Op.Lanes));
    Counter = B.add(B.CreateTrunc(Counter, Narrow), Steps);
  }
  return B.splat(B.evaluate(Op.Source->Formula, Counters, Op.Type), Op.Lanes);
}

/// The vector form of \p Call, or null if it has none whose operands are all vectors.
static Value *widenCall(Builder &B, const CallInst &Call, Type *Result,
                        ArrayRef<Value *> Operands) {
  Intrinsic::ID Id = isSquareRoot(Call) ? Intrinsic::sqrt : Call.getIntrinsicID();
  bool HasFlag = is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz}, Id);
  Values Arguments(Operands.take_front(Call.arg_size()));
  auto Data = MutableArrayRef(Arguments).drop_back(HasFlag);
  if (!isTriviallyVectorizable(Id) || Id == Intrinsic::powi || Id == Intrinsic::ldexp ||
      is_contained({Intrinsic::smul_fix, Intrinsic::umul_fix, Intrinsic::smul_fix_sat,
                    Intrinsic::umul_fix_sat},
                   Id) ||
      any_of(Data, [&](Value *V) { return V->getType()->getScalarType() != Call.getType(); }))
    return nullptr;
  for (Value *&Argument : Data)
    Argument = B.splat(Argument, cast<FixedVectorType>(Result)->getNumElements());
  Value *Wide = B.CreateIntrinsic(Result, Id, Arguments);
  if (auto *New = dyn_cast<Instruction>(Wide))
    New->copyIRFlags(&Call);
  return Wide;
}

Value *TileEmitter::emitCompute(const TileOp &Op) {
  const Expr &E = *Op.Source;
  Values Operands(map_range(Op.Inputs, [&](OpId Id) { return Results[Id]; }));
  bool IsRisky = E.Kind == Expr::Op && needsGuard(E.instruction());
  Value *Mask = IsRisky ? bothMasks(edgeMask(Op), Op) : nullptr;
  auto ByLane = [&](Value *Lanes) {
    return fromLanes(B, Op, [&](unsigned Lane) {
      return B.valueIf(laneOf(B, Lanes, Lane), [&] {
        return B.apply(E, map_to_vector(Operands, [&](Value *V) { return laneOf(B, V, Lane); }));
      });
    });
  };
  if (const auto *Call = dyn_cast_or_null<CallInst>(E.Source); Call && Op.Lanes > 1) {
    Value *Wide =
        !IsRisky || isSquareRoot(*Call) ? widenCall(B, *Call, typeOf(Op), Operands) : nullptr;
    if (!Wide)
      return ByLane(Mask);
    if (IsRisky) {
      // The library's square root differs only in setting errno, for a negative operand.
      Value *Fails = B.CreateFCmpOLT(Operands.front(), Constant::getNullValue(typeOf(Op)));
      Fails = B.CreateFreeze(Mask ? B.CreateLogicalAnd(Mask, Fails) : Fails);
      B.ifThen(anyLane(B, Fails), [&] { ByLane(Fails); });
    }
    return Wide;
  }
  if (IsRisky)
    return ByLane(Mask);
  if (!isa_and_nonnull<GetElementPtrInst>(E.Source))
    for (Value *&Operand : Operands)
      Operand = B.splat(Operand, Op.Lanes);
  Value *Result = B.apply(E, Operands);
  if (auto *Reordered = dyn_cast<Instruction>(Result);
      Reordered && E.Type->isIntegerTy() &&
      &E == Text[Tile->Instances[Op.Users.front()].Piece].Source->Reduction)
    Reordered->dropPoisonGeneratingFlags();
  return Result;
}

Value *TileEmitter::emitShuffle(const TileOp &Op) {
  if (Op.Lanes == 1)
    return laneOf(B, Results[Op.Inputs[0]], Op.Picks[0]);
  Value *Result = PoisonValue::get(typeOf(Op));
  for (OpId Id : SmallSetVector<OpId, 4>(Op.Inputs.begin(), Op.Inputs.end())) {
    bool IsSameShape = Tile->Ops[Id].Lanes == Op.Lanes;
    SmallVector<int> Picks;
    for (auto [Lane, Input] : enumerate(Op.Inputs)) {
      Picks.push_back(int(Input == Id ? Op.Lanes + Op.Picks[Lane] : Lane));
      if (Input == Id && !IsSameShape)
        Result = B.CreateInsertElement(Result, laneOf(B, Results[Id], Op.Picks[Lane]), Lane);
    }
    if (IsSameShape)
      Result = B.CreateShuffleVector(Result, Results[Id], Picks);
  }
  return Result;
}

Value *TileEmitter::emitOp(const TileOp &Op) {
  switch (Op.Kind) {
  case TileOp::Leaf:
    return emitLeaf(Op);
  case TileOp::Compute:
    return emitCompute(Op);
  case TileOp::Splat:
    return B.splat(Results[Op.Inputs[0]], Op.Lanes);
  case TileOp::Shuffle:
    return emitShuffle(Op);
  case TileOp::Load:
    return emitLoad(Op);
  case TileOp::Column:
    return Columns[&Tile->Ops[Op.Inputs[0]]][Op.Picks[0]];
  case TileOp::Store:
    emitStore(Op);
    return nullptr;
  case TileOp::LoadBlock:
  case TileOp::StoreBlock:
    emitBlock(Op);
    return nullptr;
  case TileOp::Carried:
    break;
  }
  return nullptr;
}

/// Emits the operations inside the loop, or those before it, or the stores after it.
void TileEmitter::emitOps(bool Invariant, bool Stores) {
  for (auto [Id, Op] : enumerate(Tile->Ops))
    if (Op.IsLive && Op.IsInvariant == Invariant && Op.Kind != TileOp::Carried &&
        (!Invariant || (Op.Kind == TileOp::Store) == Stores)) {
      B.locate(Text[Tile->Instances[Op.Users.front()].Piece].Source->Where);
      Results[Id] = emitOp(Op);
    }
}

} // namespace weft
