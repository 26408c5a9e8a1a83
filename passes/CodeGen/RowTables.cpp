// The part of the guard for rows that are found through a table, in any order in memory.
// It lists the bytes of every row and every other array, sorts the list, and looks for overlaps.
#include "Guard.h"

using namespace llvm;

namespace weft {

/// An interval is three words: its first byte, its end, and its end again if it is written.
constexpr unsigned IntervalWords = 3;

/// The list of so many rows is past the limit on buffers, and a product of two cannot overflow.
constexpr int64_t TooManyRows = 1 << 24;

static Value *countOf(Builder &B, ArrayRef<Range> Rows) {
  Value *Count = B.index(1);
  for (const Range &R : Rows)
    Count = B.scale(Count, B.min(B.countOf(R), B.index(TooManyRows)));
  return Count;
}

void Guard::checkRowLengths() {
  for (const EvenRows &Table : N.EqualLengths) {
    checkLimits(parametersOf(Table.Rows));
    Value *First = B.evaluate(Table.Address, {}, B.getPtrTy()),
          *Length = B.evaluate(Table.LengthBytes);
    B.forEach(B.rangeOf(Table.Rows, N.Context), 1, true, [&](Value *Row) {
      Value *Entry = B.offset(First, B.scale(Row, B.index(Table.StrideBytes)));
      auto WordAt = [&](int64_t Offset) {
        Value *Pointer =
            B.CreateAlignedLoad(B.getPtrTy(), B.offset(Entry, B.index(Offset)), Align(1));
        return B.CreatePtrToInt(B.CreateFreeze(Pointer), B.getInt64Ty());
      };
      Value *Start = WordAt(0), *End = WordAt(N.layout().getPointerSize());
      require(B.CreateICmpEQ(B.CreateSub(End, Start), Length));
    });
  }
}

void Guard::reserveRowTables(Memory &Cells) {
  if (none_of(Extents, [](const Extent &E) { return E.Of->hasTables(); }))
    return;
  Value *Count = B.index(0);
  for (const Extent &E : Extents) {
    Count = B.add(Count, countOf(B, E.Rows));
    if (E.Of->hasTables())
      Cells.addRowTable(*E.Of, E.Rows);
  }
  Intervals = &Cells.addScratch(B.scale(Count, B.index(int64_t(8) * IntervalWords)));
}

/// Shell's sort, by first byte: it needs no more memory, and rows are usually almost in order.
static void sortIntervals(Builder &B, Value *List, Value *Count) {
  Type *Entry = ArrayType::get(B.getInt64Ty(), IntervalWords);
  auto At = [&](Value *Index) { return B.CreateGEP(Entry, List, Index); };
  Value *Gap = B.stackSlot(B.getInt64Ty());
  B.CreateStore(B.add(B.CreateUDiv(Count, B.index(3)), B.index(1)), Gap);
  BasicBlock *Pass = B.newBlock("weft.sort"), *Sorted = B.newBlock("weft.sorted");
  B.CreateBr(Pass);
  B.SetInsertPoint(Pass);
  Value *Step = B.CreateLoad(B.getInt64Ty(), Gap);
  B.forEach({Step, B.CreateSub(Count, B.index(1))}, 1, true, [&](Value *Next) {
    Value *Moving = B.CreateLoad(Entry, At(Next));
    BasicBlock *Before = B.GetInsertBlock(), *Look = B.newBlock("weft.look");
    BasicBlock *Shift = B.newBlock("weft.shift"), *Put = B.newBlock("weft.put");
    B.CreateBr(Look);
    B.SetInsertPoint(Look);
    PHINode *Hole = B.CreatePHI(B.getInt64Ty(), 2);
    Value *Earlier = B.CreateSub(Hole, Step),
          *Other = B.CreateLoad(Entry, At(B.max(Earlier, B.index(0))));
    Value *Key = B.CreateExtractValue(Other, 0),
          *IsLarger = B.CreateICmpUGT(Key, B.CreateExtractValue(Moving, 0));
    B.CreateCondBr(B.CreateAnd(B.CreateIsNotNeg(Earlier), IsLarger), Shift, Put);
    B.SetInsertPoint(Shift);
    B.CreateStore(Other, At(Hole));
    B.CreateBr(Look);
    Hole->addIncoming(Next, Before);
    Hole->addIncoming(Earlier, Shift);
    B.SetInsertPoint(Put);
    B.CreateStore(Moving, At(Hole));
  });
  B.CreateStore(B.add(B.CreateUDiv(Step, B.index(4)), B.index(1)), Gap);
  B.CreateCondBr(B.CreateICmpEQ(Step, B.index(1)), Sorted, Pass);
  B.SetInsertPoint(Sorted);
}

static Value *startOfRow(Builder &B, const Array &A, ArrayRef<Value *> Row) {
  Value *Entry = nullptr;
  for (auto [Table, Index] : zip(A.Tables, Row)) {
    Value *First = Entry ? B.offset(Entry, B.evaluate(Table.Address))
                         : B.evaluate(Table.Address, {}, B.getPtrTy());
    Value *Place = B.offset(First, B.scale(Index, B.index(Table.StrideBytes)));
    Entry = B.CreateFreeze(B.CreateAlignedLoad(Table.EntryType, Place, Align(1)));
  }
  if (Entry->getType()->isPointerTy())
    return B.offset(Entry, B.evaluate(A.Base));
  const RowTable &Table = A.Tables.back();
  Entry = B.CreateIntCast(Entry, B.getInt64Ty(), !Table.IsUnsigned);
  Value *Bytes = B.scale(Entry, B.evaluate(Table.Scale));
  return B.offset(B.evaluate(A.Base, {}, B.getPtrTy()), Bytes);
}

/// Emits \p Body for each row, within \p Ranges, that holds one of \p Cells.
static void forEachRow(Builder &B, const isl::set &Cells, ArrayRef<Range> Ranges, Values Row,
                       function_ref<void(ArrayRef<Value *>)> Body) {
  unsigned D = Row.size();
  if (D == Ranges.size())
    return B.ifThen(B.holds(Cells.params().gist(B.N.Context)), [&] { Body(Row); });
  B.forEach(Ranges[D], 1, true, [&](Value *Index) {
    B.bind(B.extraSymbol(D), Index);
    Row.push_back(Index);
    forEachRow(B, withValue(Cells, Poly::symbol(D), B.extraSymbol(D), 1), Ranges, Row, Body);
  });
}

Value *Guard::inspectRows(Memory &Cells) {
  if (!Intervals)
    return B.getTrue();
  Type *Word = B.getInt64Ty();
  Value *Count = B.stackSlot(Word), *Apart = B.stackSlot(B.getInt1Ty());
  B.CreateStore(B.index(0), Count);
  B.CreateStore(B.getTrue(), Apart);
  auto WordAt = [&](Value *Index, unsigned Field) {
    return B.CreateGEP(ArrayType::get(Word, IntervalWords), *Intervals, {Index, B.index(Field)});
  };
  auto Insist = [&](Value *Condition) {
    B.CreateStore(B.CreateAnd(B.CreateLoad(B.getInt1Ty(), Apart), Condition), Apart);
  };
  auto Append = [&](const Array &A, Value *Begin, Value *End) {
    Value *Index = B.CreateLoad(Word, Count);
    for (auto [Field, Contents] : enumerate(Values{Begin, End, A.IsWritten ? End : B.index(0)}))
      B.CreateStore(Contents, WordAt(Index, Field));
    B.CreateStore(B.add(Index, B.index(1)), Count);
    Insist(B.CreateICmpULT(Begin, End));
  };
  for (const Extent &E : Extents) {
    if (!E.Of->hasTables()) {
      Append(*E.Of, E.Begin, E.End);
      continue;
    }
    forEachRow(B, E.Of->Cells, E.Rows, {}, [&](ArrayRef<Value *> Row) {
      Value *Start = startOfRow(B, *E.Of, Row), *Number = B.CreatePtrToInt(Start, Word);
      B.CreateStore(Start, Cells.rowTableEntry(*E.Of, Row));
      Value *Begin = B.add(Number, E.Begin);
      Append(*E.Of, Begin, B.add(Number, E.End));
    });
  }

  Value *Total = B.CreateLoad(Word, Count);
  sortIntervals(B, *Intervals, Total);

  Value *AnyEnd = B.stackSlot(Word), *WrittenEnd = B.stackSlot(Word);
  B.CreateStore(B.index(0), AnyEnd);
  B.CreateStore(B.index(0), WrittenEnd);
  B.forEach({B.index(0), B.CreateSub(Total, B.index(1))}, 1, true, [&](Value *Index) {
    Value *Begin = B.CreateLoad(Word, WordAt(Index, 0)),
          *IsWritten = B.CreateIsNotNull(B.CreateLoad(Word, WordAt(Index, 2)));
    Insist(
        B.CreateICmpUGE(Begin, B.CreateLoad(Word, B.CreateSelect(IsWritten, AnyEnd, WrittenEnd))));
    for (auto [Slot, Field] : {std::pair(AnyEnd, 1), std::pair(WrittenEnd, 2)}) {
      Value *Old = B.CreateLoad(Word, Slot);
      B.CreateStore(
          B.CreateBinaryIntrinsic(Intrinsic::umax, Old, B.CreateLoad(Word, WordAt(Index, Field))),
          Slot);
    }
  });
  return B.CreateLoad(B.getInt1Ty(), Apart);
}

} // namespace weft
