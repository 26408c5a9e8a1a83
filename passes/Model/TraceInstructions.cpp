#include "Tracer.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace weft {

/// A `memcpy` of at most this many elements, such as a struct's, becomes as many statements.
constexpr int64_t MaxUnrolledCopy = 4;

const Expr *Tracer::exprOf(Value *V) {
  const Expr *Known = Exprs.lookup(V);
  return Known ? Known : N.Exprs.external(V);
}

const Expr *Tracer::mergeOf(PHINode &Phi, const TraceBlock *Here) {
  PendingValue Merge{
      .Kind = PendingValue::Merge, .Source = &Phi, .Edges = EdgesInto[Phi.getParent()]};
  for (const TraceEdge &Edge : Merge.Edges)
    Merge.Values.push_back(exprOf(Phi.getIncomingValueForBlock(Edge.Source)));
  if (all_equal(Merge.Values))
    return Merge.Values.front();
  Merge.Where = next(Here);
  return T.addPending(N, std::move(Merge), Phi.getType());
}

Ref &Tracer::addRef(Instruction &I, Value *Pointer, Type *Type, const TraceBlock *Here) {
  Integer Address = Ints.of(Pointer);
  // An address that may wrap is still relative to its base, by an unknown amount.
  if (!Assumed.satisfy(Address, Here->Domain))
    Address.Value = pointerPart(N, Address.Value) + Ints.unknown();
  Ref &R = T.Refs.emplace_back();
  R.Where = next(Here);
  R.Type = Type;
  R.Source = &I;
  R.Address = Address.Value;
  R.Pointer = exprOf(Pointer);
  for (SymbolId Counter = 0; Counter < MaxDepth; ++Counter)
    if (Poly Stride = R.Address.coefficientOf(Counter);
        Stride.degree() > 0 && Ints.isInvariant(Stride))
      Learned.Strides.insert(Stride.dividedBy(Stride.content()));
  return R;
}

const Expr *Tracer::loadOf(Ref &Read) {
  const Expr *Value =
      T.addPending(N, {.Where = Read.Where, .Source = Read.Source, .Read = &Read}, Read.Type);
  T.Homes[Value].push_back(&Read);
  return Value;
}

static bool isCostly(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return I.getOpcode() == Instruction::FDiv || I.getOpcode() == Instruction::FRem ||
         (Call && Call->getType()->isFloatingPointTy() && Call->arg_size() == 1 &&
          Call->getIntrinsicID() != Intrinsic::fabs);
}

void Tracer::defineOperation(Instruction &I, const TraceBlock *Here) {
  // The low bits of a counter are known even where its high bits have to be carried.
  if (CarriesCounter && isa<TruncInst>(I) && Integers::isModelled(I.getOperand(0)->getType()))
    if (Integer X = Ints.of(&I); X.Needs.empty() && Ints.isIndex(X.Value)) {
      Exprs[&I] = Ints.indexOf(X.Value, I.getType());
      return;
    }
  Expr Node{
      .Kind = isa<SelectInst>(I) ? Expr::Select : Expr::Op, .Type = I.getType(), .Source = &I};
  for (Value *Operand : I.operands())
    Node.Operands.push_back(exprOf(Operand));
  const Expr *Value = N.Exprs.get(std::move(Node));
  if (I.mayWriteToMemory() || (!Value->IsInvariant && (needsGuard(I) || isCostly(I))))
    Value = T.addPending(
        N, {.Kind = PendingValue::Placed, .Where = next(Here), .Source = &I, .Values = {Value}},
        I.getType());
  else if (!Value->IsInvariant && I.getType()->isFloatingPointTy() && I.hasNUsesOrMore(2))
    T.SharedValues.try_emplace(Value, next(Here));
  Exprs[&I] = Value;
}

void Tracer::walkCall(CallInst &Call, const TraceBlock *Here) {
  defineOperation(Call, Here);
  if (unsigned Errors = errnoValuesOf(Call, Facts.Library)) {
    ErrnoValues |= Errors;
    T.Effects.push_back(Exprs[&Call]);
  }
}

MaybeRefusal Tracer::walkInstruction(Instruction &I, const TraceBlock *Here) {
  Current = Here;
  if (MaybeRefusal Reason = checkInstruction(I, Facts.Library))
    return Reason;
  if (auto *Memory = dyn_cast<MemIntrinsic>(&I))
    return walkMemoryIntrinsic(*Memory, Here);
  if (auto *Call = dyn_cast<CallInst>(&I)) {
    if (!isMarker(*Call))
      walkCall(*Call, Here);
    return std::nullopt;
  }
  if (Value *Pointer = getLoadStorePointerOperand(&I)) {
    Ref &R = addRef(I, Pointer, getLoadStoreType(&I), Here);
    if (auto *Store = dyn_cast<StoreInst>(&I)) {
      T.Homes[R.Stored = exprOf(Store->getValueOperand())].push_back(&R);
    } else {
      Exprs[&I] = loadOf(R);
      Loads[&I] = &R;
    }
    if (Learned.SwappedCells.contains(R.Address))
      followSwap(R);
    return std::nullopt;
  }
  defineOperation(I, Here);
  return std::nullopt;
}

/// The type that the rest of the region gives the cells which \p Call fills.
static Type *elementTypeOf(const MemIntrinsic &Call, int64_t Granule,
                           const SmallPtrSetImpl<const BasicBlock *> &Inside) {
  const Value *Object = getUnderlyingObject(Call.getDest());
  Type *Best = nullptr;
  for (const BasicBlock &Block : *Call.getFunction())
    for (const Instruction &I : Block) {
      const Value *Pointer = Inside.contains(&Block) ? getLoadStorePointerOperand(&I) : nullptr;
      Type *Cell = Pointer ? getLoadStoreType(const_cast<Instruction *>(&I)) : nullptr;
      if (!Cell || !(Cell->isIntegerTy() || Cell->isFloatTy() || Cell->isDoubleTy()) ||
          Cell->getPrimitiveSizeInBits() % 8 != 0 ||
          Granule % int64_t(PowerOf2Ceil(Cell->getPrimitiveSizeInBits() / 8)) != 0 ||
          !isPowerOf2_64(Cell->getPrimitiveSizeInBits()))
        continue;
      if (getUnderlyingObject(Pointer) == Object)
        return Cell;
      if (!Best || (isa<StoreInst>(I) && Cell->isFloatingPointTy()))
        Best = Cell;
    }
  return Best ? Best : Type::getIntNTy(Call.getContext(), 8 * std::gcd(Granule, 8));
}

/// Turns `memset` and `memcpy` back into the loops that they came from.
MaybeRefusal Tracer::walkMemoryIntrinsic(MemIntrinsic &Call, const TraceBlock *Here) {
  Refusal Unknown{"Call",
                  "the length or contents of this memset or memcpy could not be followed; "
                  "write it as a loop",
                  Call.getDebugLoc()};
  auto *Copy = dyn_cast<MemTransferInst>(&Call);
  auto *Byte = Copy ? nullptr : dyn_cast<ConstantInt>(Call.getArgOperand(1));
  Integer Length = Ints.of(Call.getLength());
  // The bytes between the two ends of a row are whole cells.
  if (Ints.has(Length.Value, Symbol::Pointer) &&
      Ints.has(Ints.of(Call.getRawDest()).Value, Symbol::Opaque)) {
    int64_t Bytes =
        N.bytesOf(elementTypeOf(Call, int64_t(Call.getDestAlign().valueOrOne().value()), Inside));
    if (std::optional<Poly> Cells = Ints.divideExactly(Length.Value, Bytes))
      Length = {*Cells * Bytes, false, false, Length.Needs};
  }
  Length = Ints.exact(Length, Call.getLength()->getType()->getIntegerBitWidth(), false);
  if ((!Copy && !Byte) || Length.Value.isZero() || !Assumed.satisfy(Length, Here->Domain) ||
      Call.getDestAddressSpace() != 0 || (Copy && Copy->getSourceAddressSpace() != 0))
    return Unknown;
  Type *Cell = elementTypeOf(Call, Length.Value.content(), Inside);
  int64_t Bytes = N.bytesOf(Cell);
  Poly Elements = Length.Value.dividedBy(Bytes);
  std::optional<int64_t> Few = Elements.asConstant();
  bool IsUnrolled = Few && *Few <= MaxUnrolledCopy;
  const std::set<Poly> &Rows =
      Ints.isAffine(Elements) ? Learned.RowLengths[&Call] : Learned.Strides;
  auto Extents = IsUnrolled ? std::vector<Poly>() : factorLength(Elements, Rows);
  if (!Extents && Learned.Deferred.insert(&Call).second) {
    // The loops that show the row length may come later.
    Learned.WalkAgain = true;
    return std::nullopt;
  }
  if (!Extents || Here->depth() + Extents->size() > T.Dimensions)
    return Unknown;

  Poly Offset;
  const TraceBlock *Inner = Here;
  for (const Poly &Extent : *Extents) {
    if (!Assumed.assumeEmpty(Here->Domain.intersect(Tests.whereNonNegative(Poly(-1) - Extent))))
      return Unknown;
    Offset = Offset * Extent + Poly::symbol(Inner->depth());
    Inner = addCountingLoop(Inner, Extent);
  }
  if (Extents->size() == 1)
    Sweeps.push_back({&Call, Inner->Loop, Elements});
  for (int64_t Copies = IsUnrolled ? *Few : 1, I = 0; I < Copies; ++I) {
    auto Element = [&](Value *Pointer) -> Ref & {
      Ref &R = addRef(Call, Pointer, Cell, Inner);
      R.Address = R.Address + (Offset + I) * Bytes;
      R.Pointer = nullptr;
      return R;
    };
    const Expr *Value =
        Copy
            ? loadOf(Element(Copy->getRawSource()))
            : N.Exprs.external(ConstantExpr::getBitCast(
                  ConstantInt::get(Call.getContext(), APInt::getSplat(8 * Bytes, Byte->getValue())),
                  Cell));
    Element(Call.getRawDest()).Stored = Value;
  }
  closeCountingLoops(Inner, Here->Loop);
  return std::nullopt;
}

} // namespace weft
