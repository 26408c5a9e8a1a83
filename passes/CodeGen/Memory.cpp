#include "Memory.h"
#include "weft/Plan/Threads.h"
#include "weft/Support/Machine.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace weft {

/// Half of what Weft may add to the stack; the rest is for the frame and for malloc.
constexpr int64_t MaxStackBytes = 4096;
/// Sizes saturate here, which is past any limit and far from overflow.
constexpr int64_t HugeBytes = int64_t(1) << 31;

Value *Memory::multiply(Value *Bytes, Value *Count) {
  auto Clamp = [&](Value *V) -> Value * {
    if (auto *Known = dyn_cast<ConstantInt>(V))
      return B.index(std::clamp<int64_t>(Known->getSExtValue(), 1, HugeBytes));
    return B.min(B.max(V, B.index(1)), B.index(HugeBytes));
  };
  return Clamp(B.scale(Bytes, Clamp(Count)));
}

void Memory::reserve(Buffer &Space, Value *Bytes, Type *Cell) {
  Space.Bytes = Bytes;
  auto *Known = dyn_cast<ConstantInt>(Bytes);
  int64_t Size = Known ? Known->getSExtValue() : HugeBytes;
  if (Size == B.N.bytesOf(Cell)) {
    Space.OnStack = Cell;
  } else if (StackBytes + Size + LineBytes <= MaxStackBytes) {
    StackBytes += Size + LineBytes;
    Space.OnStack = ArrayType::get(Cell, Size / B.N.bytesOf(Cell));
  } else {
    OnHeap.push_back(&Space);
  }
  if (Space.OnStack && !Space.IsPrivate)
    placeOnStack(Space);
}

void Memory::placeOnStack(Buffer &Space) {
  AllocaInst *Slot = B.stackSlot(Space.OnStack);
  if (Space.OnStack->isArrayTy())
    Slot->setAlignment(Align(LineBytes));
  Space.Base = Slot;
}

/// Whether no value of \p Variable passes from one thread to another, or out of the region.
static bool isPrivate(const Nest &N, const Array &Variable, unsigned Scope, Pieces Text) {

  bool IsLiveOut = false;
  for (const LiveOut &Out : N.LiveOuts)
    forEachNode(Out.Value,
                [&](const Expr &E) { IsLiveOut |= E.Read && E.Read->Target == &Variable; });
  return hasThreads(Text) && !IsLiveOut && all_of(Text, [&](const Piece &P) {
           return !P.isThreaded() || P.threadDepth() < Scope || !P.Source->touches(Variable);
         });
}

void Memory::addVariable(const Array &Variable, Pieces Text) {
  Buffer &Space = *(Variables[&Variable] = &Buffers.emplace_back());
  Space.Layout = layoutOf(Variable, Text);
  Space.IsPrivate = isPrivate(B.N, Variable, Space.Layout.Scope, Text);
  Space.StrideBytes.assign(Variable.rank(), B.index(0));
  Space.Origin.assign(Variable.rank(), B.index(0));
  Value *Bytes = B.index(B.N.bytesOf(Variable.ElementType));
  for (unsigned D = Variable.rank(); D-- > 0;) {
    const VariableLayout::Dimension &Dimension = Space.Layout.Dimensions[D];
    if (Dimension.Kind == Dimension.Fixed)
      continue;
    Space.StrideBytes[D] = Bytes;
    Value *Extent = B.index(Dimension.Tile.Size);
    if (Dimension.Kind == Dimension.Whole) {
      isl::set Line = isl::set::empty(universe(B.N.isl(), 1).get_space());
      for (const Statement &S : B.N.Statements)
        for (const Access *A : S.accesses())
          if (A->Target == &Variable)
            Line = Line.unite(valuesOf(S.Domain, A->Subscripts[D].poly()));
      Range Cells = B.rangeOf(Line, B.N.Context);
      Space.Origin[D] = Cells.Least;
      Extent = B.countOf(Cells);
    }
    Bytes = multiply(Bytes, Extent);
  }
  reserve(Space, Bytes, Variable.ElementType);
}

void Memory::addCopy(const Copy &C, ArrayRef<Value *> Extents, bool IsPrivate) {
  Buffer &Space = *(Copies[&C] = &Buffers.emplace_back());
  Space.IsPrivate = IsPrivate;
  Space.StrideBytes.resize(Extents.size());
  Value *Bytes = B.index(B.N.bytesOf(C.type()));
  if (C.Panel)
    Bytes = multiply(Space.StrideBytes[C.Panel->Dimension] = Bytes, B.index(C.Panel->Width));
  for (unsigned D : reverse(C.Order)) {
    Value *Extent = Extents[D];
    if (C.Panel && D == C.Panel->Dimension) {
      // The first strip may start before the first cell.
      Space.StripBytes = Bytes;
      Extent = B.floorDivide(B.add(Extent, B.index(2 * C.Panel->Width - 2)), C.Panel->Width);
    } else {
      // Rows a multiple of a kilobyte apart would compete for the same sets of the cache.
      if (D != C.Order.back() && !C.Panel)
        Bytes = B.add(Bytes, B.CreateSelect(B.CreateIsNull(B.CreateAnd(Bytes, 1023)),
                                            B.index(LineBytes), B.index(0)));
      Space.StrideBytes[D] = Bytes;
    }
    Bytes = multiply(Bytes, Extent);
  }
  reserve(Space, Bytes, C.type());
}

Value *const &Memory::addScratch(Value *Bytes) {
  Buffer &Space = Buffers.emplace_back();
  reserve(Space, multiply(B.index(1), Bytes), B.getInt64Ty());
  return Space.Base;
}

void Memory::addRowTable(const Array &A, ArrayRef<Range> Rows) {
  Buffer &Space = *(RowTables[&A] = &Buffers.emplace_back());
  Value *Bytes = B.index(8);
  for (const Range &R : reverse(Rows)) {
    Space.Origin.insert(Space.Origin.begin(), R.Least);
    Space.LastRow.insert(Space.LastRow.begin(), R.Most);
    Space.StrideBytes.insert(Space.StrideBytes.begin(), Bytes);
    Bytes = multiply(Bytes, B.countOf(R));
  }
  reserve(Space, Bytes, B.getPtrTy());
}

/// Calls the C library without changing errno.
static Value *callQuietly(Builder &B, StringRef Name, Type *Result, Value *Argument) {
  return B.keepingErrno([&] {
    Module &M = *B.GetInsertBlock()->getModule();
    CallInst *Call =
        B.CreateCall(M.getOrInsertFunction(Name, Result, Argument->getType()), Argument);
    Call->addFnAttr(Attribute::NoBuiltin);
    return Call;
  });
}

Value *Memory::allocate(int64_t MaxBytes, Value *Threads) {
  if (OnHeap.empty())
    return B.getTrue();
  Value *SharedBytes = SliceBytes = B.index(0);
  for (Buffer *Space : OnHeap) {
    Value *&Total = Space->IsPrivate ? SliceBytes : SharedBytes;
    Space->Start = Total;
    Total = B.CreateAnd(B.add(B.add(Total, Space->Bytes), B.index(LineBytes - 1)), -LineBytes);
  }
  Value *Padded = B.add(SharedBytes, B.index(LineBytes));
  Value *Fits =
      B.CreateICmpSLE(B.add(Padded, SliceBytes), B.index(std::min(MaxBytes, HugeBytes - 1)));
  Block = B.valueIf(Fits, [&] {
    return callQuietly(B, "malloc", B.getPtrTy(), B.add(Padded, B.scale(SliceBytes, Threads)));
  });
  Value *Aligned = B.offset(
      Block, B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(Block, B.getInt64Ty())), LineBytes - 1));
  for (Buffer *Space : OnHeap)
    if (!Space->IsPrivate)
      Space->Base = B.offset(Aligned, Space->Start);
  Slices = B.offset(Aligned, SharedBytes);
  return B.CreateIsNotNull(Block);
}

void Memory::release() {
  if (Block)
    callQuietly(B, "free", B.getVoidTy(), Block);
}

void Memory::placeCopy(const Copy &C, Values Origin) {
  if (C.Panel) {
    Value *Offset = B.evaluate(C.Panel->Offset), *&First = Origin[C.Panel->Dimension];
    Value *Strip = B.floorDivide(B.CreateSub(First, Offset), C.Panel->Width);
    First = B.add(B.scale(Strip, B.index(C.Panel->Width)), Offset);
  }
  Copies[&C]->Origin = std::move(Origin);
}

Memory::Buffer *Memory::bufferOf(Location Where) const {
  return Where.Buffer ? Copies.lookup(Where.Buffer) : Variables.lookup(Where.Target);
}

Value *Memory::baseOf(Location Where) {
  if (Buffer *Space = bufferOf(Where))
    return Space->Base;
  return B.invariant(
      B.N.Exprs.get({.Kind = Expr::Index, .Type = B.getPtrTy(), .Formula = Where.Target->Base}));
}

Value *Memory::strideOf(Location Where, unsigned Dimension) {
  if (Buffer *Space = bufferOf(Where))
    return Space->StrideBytes[Dimension];
  return B.invariant(B.N.Exprs.get(
      {.Kind = Expr::Index, .Type = B.getInt64Ty(), .Formula = Where.Target->Strides[Dimension]}));
}

Value *Memory::bytesAlong(Location Where, const Point &Step) {
  if (!Where.Buffer && Where.Target->changesRow(Step))
    return nullptr;
  Value *Bytes = B.index(0);
  for (unsigned D = 0; D < Where.Target->rank(); ++D)
    if (Step[D] != 0)
      Bytes = B.add(Bytes, B.scale(strideOf(Where, D), B.index(Step[D])));
  return Bytes;
}

Value *Memory::rowTableEntry(const Array &A, ArrayRef<Value *> Row) {
  Buffer &Table = *RowTables.lookup(&A);
  Value *Entry = Table.Base;
  for (auto [Index, First, Stride] : zip(Row, Table.Origin, Table.StrideBytes))
    Entry = B.offset(Entry, B.scale(B.CreateSub(Index, First), Stride));
  return Entry;
}

Value *Memory::nearestRow(const Array &A, unsigned Dimension, Value *Row) {
  Buffer &Table = *RowTables.lookup(&A);
  return B.min(B.max(Row, Table.Origin[Dimension]), Table.LastRow[Dimension]);
}

Value *Memory::address(Location Where, ArrayRef<Value *> Subscripts, ArrayRef<Value *> Offsets) {
  const Array &A = *Where.Target;
  Buffer *Space = bufferOf(Where);
  Diversion Elsewhere = Diversions.lookup(&A);
  if (Elsewhere.IsOneCell)
    return Elsewhere.Base;
  Value *Pointer = Elsewhere.Base;
  unsigned Tables = Space ? 0 : A.Tables.size();
  if (Tables > 0) {
    Values Row(Subscripts.take_front(Tables));
    for (auto [Index, Offset] : zip(Row, Offsets))
      Index = B.add(Index, Offset);
    LoadInst *Start = B.CreateLoad(B.getPtrTy(), rowTableEntry(A, Row));
    annotate(Start, {}, nullptr);
    Pointer = Start;
  } else if (!Pointer) {
    Pointer = baseOf(Where);
  }

  Value *Bytes = B.index(0), *Extra = B.index(0);
  for (unsigned D = Tables; D < A.rank(); ++D) {
    Value *Cell = Space ? B.CreateSub(Subscripts[D], Space->Origin[D]) : Subscripts[D];
    if (A.IsVariable && !Where.Buffer &&
        Space->Layout.Dimensions[D].Kind == VariableLayout::Dimension::Tiled) {
      const VariableLayout::Dimension &Tiled = Space->Layout.Dimensions[D];
      Poly First = Poly::symbol(B.extraSymbol(Tiled.Depth)) * Tiled.Tile.Size -
                   Tiled.Tile.Value.poly().substitute(D, 0);
      Cell = B.CreateSub(Cell, B.evaluate(First));
    }
    if (Where.Buffer && Where.Buffer->Panel && Where.Buffer->Panel->Dimension == D) {
      Value *Width = B.index(Where.Buffer->Panel->Width);
      Bytes = B.add(Bytes, B.scale(B.CreateUDiv(Cell, Width), Space->StripBytes));
      Cell = B.CreateURem(Cell, Width);
    }
    Bytes = B.add(Bytes, B.scale(Cell, strideOf(Where, D)));
    if (!Offsets.empty())
      Extra = B.add(Extra, B.scale(Offsets[D], strideOf(Where, D)));
  }
  return B.offset(B.offset(Pointer, Bytes), Extra);
}

Align Memory::alignmentOf(Location Where, const Access &A) const {
  Align Natural = B.N.layout().getABITypeAlign(Where.Buffer ? Where.Buffer->type() : A.Type);
  if (Where.Buffer || A.Target->IsVariable)
    return Natural;
  // Any access to the array may stand for this one, so the least alignment holds.
  for (const Instruction *I : A.Target->Instructions) {
    const auto *Bulk = dyn_cast<MemIntrinsic>(I);
    const auto *Transfer = dyn_cast<MemTransferInst>(I);
    Natural = std::min({Natural,
                        Bulk ? Bulk->getDestAlign().valueOrOne()
                             : getLoadStoreAlignment(const_cast<Instruction *>(I)),
                        Transfer ? Transfer->getSourceAlign().valueOrOne() : Natural});
  }
  return Natural;
}

void Memory::annotate(Instruction *I, Location Where, const Access *A) {
  if (Scopes.empty()) {
    MDBuilder Metadata(B.getContext());
    MDNode *Domain = Metadata.createAnonymousAliasScopeDomain("weft");
    // The null scope is that of the row tables.
    Scopes[nullptr] = Metadata.createAnonymousAliasScope(Domain);
    for (const Array &Each : B.N.Arrays)
      if (!Each.IsVariable)
        Scopes[&Each] = Metadata.createAnonymousAliasScope(Domain);
    for (const Buffer &Each : Buffers)
      Scopes[&Each] = Metadata.createAnonymousAliasScope(Domain);
  }
  const void *Key =
      Where.Target && bufferOf(Where) ? static_cast<const void *>(bufferOf(Where)) : Where.Target;
  SmallVector<Metadata *> Others;
  for (const auto &[Other, Scope] : Scopes)
    if (Other != Key)
      Others.push_back(Scope);
  I->setMetadata(LLVMContext::MD_alias_scope, MDNode::get(B.getContext(), Scopes[Key]));
  I->setMetadata(LLVMContext::MD_noalias, MDNode::get(B.getContext(), Others));
  if (Key == Where.Target && A && isa_and_nonnull<LoadInst, StoreInst>(A->Source))
    I->setMetadata(LLVMContext::MD_tbaa, A->Source->getMetadata(LLVMContext::MD_tbaa));
}

} // namespace weft
