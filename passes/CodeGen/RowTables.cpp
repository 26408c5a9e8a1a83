// The part of the guard for rows that are found through a table, in any order in memory.
// It lists the bytes of every row and every other array, sorts the list, and looks for overlaps.
#include "Guard.h"

using namespace llvm;

namespace weft {

/// An interval is three words: its first byte, its end, and its end again if it is written.
constexpr unsigned IntervalWords = 3;

static Value *countOf(Builder &B, const Range &Rows) {
  return Rows.Least ? B.countOf(Rows) : B.index(1);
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
  if (none_of(Extents, [](const Extent &E) { return E.Of->Rows.has_value(); }))
    return;
  Value *Count = B.index(0);
  for (const Extent &E : Extents) {
    Count = B.add(Count, countOf(B, E.Rows));
    if (E.Of->Rows)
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

static Value *startOfRow(Builder &B, const Array &A, Value *Row) {
  const RowTable &Table = *A.Rows;
  Value *Place = B.offset(B.evaluate(Table.Address, {}, B.getPtrTy()),
                          B.scale(Row, B.index(Table.StrideBytes)));
  Value *Entry = B.CreateFreeze(B.CreateAlignedLoad(Table.EntryType, Place, Align(1)));
  if (Entry->getType()->isPointerTy())
    return B.offset(Entry, B.evaluate(A.Base));
  Entry = B.CreateIntCast(Entry, B.getInt64Ty(), !Table.IsUnsigned);
  Value *Bytes = B.scale(Entry, B.evaluate(Table.Scale));
  return B.offset(B.evaluate(A.Base, {}, B.getPtrTy()), Bytes);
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
    if (!E.Of->Rows) {
      Append(*E.Of, E.Begin, E.End);
      continue;
    }
    SymbolId Row = B.extraSymbol(0);
    isl::set IsUsed = withValue(E.Of->Cells, Poly::symbol(0), Row, 1).params().gist(N.Context);
    B.forEach(E.Rows, 1, true, [&](Value *Index) {
      B.bind(Row, Index);
      B.ifThen(B.holds(IsUsed), [&] {
        Value *Start = startOfRow(B, *E.Of, Index), *Number = B.CreatePtrToInt(Start, Word);
        B.CreateStore(Start, Cells.rowTableEntry(*E.Of, Index));
        Value *Begin = B.add(Number, E.Begin);
        Append(*E.Of, Begin, B.add(Number, E.End));
      });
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
