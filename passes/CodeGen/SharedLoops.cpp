// The loops that threads share. Plan/Threads.h says how their work is divided.
#include "Loops.h"
#include "weft/Plan/Threads.h"

using namespace llvm;

namespace weft {

/// Uneven work is cut into this many parts for each thread, which are dealt out back and forth.
/// That is exact for a triangle, and within 5% for a pyramid.
constexpr int64_t UnevenRounds = 4;
/// With this many grains for each thread, a second axis has little left to even out.
constexpr int64_t PlentyOfGrains = 12;

static Value *countOf(Builder &B, const Range &R) { return B.max(B.countOf(R), B.index(0)); }

/// Small problems have one part, and would feel the divisions.
static Value *divide(Builder &B, Value *Count, Value *Parts) {
  Value *IsCut = B.CreateICmpNE(Parts, B.index(1));
  return B.CreateSelect(IsCut, B.valueIf(IsCut, [&] { return B.CreateUDiv(Count, Parts); }), Count);
}

static Value *divideUp(Builder &B, Value *Count, Value *Parts) {
  return divide(B, B.add(Count, B.CreateSub(Parts, B.index(1))), Parts);
}

/// Part number \p Index, when \p Whole is cut into \p Parts.
static Range partOf(Builder &B, const Range &Whole, Value *Index, Value *Parts) {
  Value *Count = countOf(B, Whole);
  auto Start = [&](Value *Of) { return B.add(Whole.Least, divide(B, B.scale(Count, Of), Parts)); };
  Value *Least = Start(Index);
  return {Least, B.CreateSub(Start(B.add(Index, B.index(1))), B.index(1))};
}

/// The divisor of \p Threads to give the second axis, so that the busiest thread has least to do.
static Value *threadsAcross(Builder &B, Value *Threads, Value *Rows, Value *Columns) {
  auto Load = [&](Value *Across) {
    Value *Height = divideUp(B, Rows, B.CreateUDiv(Threads, Across));
    return B.scale(Height, divideUp(B, Columns, Across));
  };
  Value *Best = B.stackSlot(B.getInt64Ty());
  B.CreateStore(B.index(1), Best);
  Value *IsShort = B.CreateICmpSLT(Rows, B.scale(Threads, B.index(PlentyOfGrains)));
  B.forEach({B.index(2), B.CreateSelect(IsShort, Threads, B.index(1))}, 1, /*IsFinal=*/true,
            [&](Value *Across) {
              B.ifThen(B.CreateIsNull(B.CreateURem(Threads, Across)), [&] {
                Value *New = Load(Across), *Old = Load(B.CreateLoad(B.getInt64Ty(), Best));
                // A second cut makes threads repeat copies, so it must gain a sixteenth.
                B.ifThen(B.CreateICmpULT(B.add(New, B.CreateLShr(New, 4)), Old),
                         [&] { B.CreateStore(Across, Best); });
              });
            });
  return B.CreateLoad(B.getInt64Ty(), Best);
}

/// The first thread folds in the partial results, in the order of the threads.
void LoopEmitter::emitMerge(Pieces Text, const Array &Reduced, const isl::set &Known) {
  const Statement &S = *writerOf(Text, Reduced).Source;
  Fold Kind = *foldOf(S);
  isl::set Cell = isl::set::empty(universe(N.isl(), Reduced.rank()).get_space());
  for (const Piece &P : Text)
    if (P.Source->Write->Target == &Reduced)
      Cell = Cell.unite(P.Domain.apply(P.Source->Write->Relation));
  Values Subscripts;
  for (unsigned D = 0; D < Reduced.rank(); ++D)
    Subscripts.push_back(B.rangeOf(valuesOf(Cell, Poly::symbol(D)), Known).Least);
  Type *T = S.Write->Type, *Bits = B.getIntNTy(T->getPrimitiveSizeInBits());
  Align Alignment = Cells.alignmentOf({&Reduced}, *S.Write);
  B.forEach({B.index(0), B.CreateSub(Crew->Size, B.index(1))}, 1, /*IsFinal=*/true, [&](Value *Of) {
    Value *Partial = B.CreateLoad(T, Cells.replicaOf(Reduced, Of));
    // If no update ran, the cell may not even exist.
    B.ifThen(B.CreateICmpNE(B.CreateBitCast(Partial, Bits), B.CreateBitCast(Kind.Identity, Bits)),
             [&] {
               Value *Address = Cells.address({&Reduced}, Subscripts);
               Value *Old = B.CreateAlignedLoad(T, Address, Alignment);
               // An extremum that nothing beats is never stored, and may be read-only.
               Value *New = B.combine(Kind, Old, Partial);
               B.ifThen(B.CreateICmpNE(B.CreateBitCast(New, Bits), B.CreateBitCast(Old, Bits)),
                        [&] { B.CreateAlignedStore(New, Address, Alignment); });
             });
  });
}

/// The grains of \p Along that the points of \p Text lie in.
static Range grainsOf(Builder &B, Pieces Text, const Axis &Along, const isl::set &Known) {
  isl::set Line = isl::set::empty(universe(B.N.isl(), 1).get_space());
  for (auto [P, At] : zip(Text, Along.Depths))
    Line = Line.unite(valuesOf(P.Domain, P.Levels[At].Value.poly()));
  Range All = B.rangeOf(Line.coalesce(), Known);
  return {B.floorDivide(All.Least, Along.Grain), B.floorDivide(All.Most, Along.Grain)};
}

/// The points of \p Text that lie in the grains \p Own of each of \p Axes.
static std::vector<Piece> within(Builder &B, Pieces Text, ArrayRef<Axis> Axes,
                                 ArrayRef<Range> Own) {
  unsigned Symbols = MaxLevels;
  std::vector<Piece> Part(Text.begin(), Text.end());
  for (auto [Along, Grains] : zip(Axes, Own)) {
    SymbolId First = B.extraSymbol(++Symbols), Last = B.extraSymbol(++Symbols);
    B.bind(First, Grains.Least);
    B.bind(Last, Grains.Most);
    for (auto [P, At] : zip(Part, Along.Depths)) {
      Poly Value = P.Levels[At].Value.poly();
      for (const Poly &Gap : {Value - Poly::symbol(First) * Along.Grain,
                              (Poly::symbol(Last) + 1) * Along.Grain - 1 - Value})
        P.Domain = P.Domain.intersect(whereNonNegative(B.N.isl(), P.Source->depth(), Gap));
    }
  }
  return Part;
}

void LoopEmitter::emitPart(Pieces Text, ArrayRef<Axis> Axes, ArrayRef<Range> Own,
                           const isl::set &Known) {
  Value *HasWork = B.getTrue();
  for (const Range &Grains : Own)
    HasWork = B.CreateAnd(B.CreateICmpSLE(Grains.Least, Grains.Most), HasWork);
  B.ifThen(HasWork,
           [&] { emitLoop(within(B, Text, Axes, Own), Text.front().threadDepth(), Known); });
}

void LoopEmitter::emitIndependent(Pieces Text, const isl::set &Known) {
  const ThreadFacts &Private = Text.front().Private;
  SmallVector<Axis, 2> Axes = axesOf(Text);
  auto Grains =
      map_to_vector<2>(Axes, [&](const Axis &Along) { return grainsOf(B, Text, Along, Known); });
  SmallVector<Range, 2> Own = Grains;
  Value *Thread = Crew->Thread, *Threads = Crew->Size;
  if (Axes.size() > 1) {
    Value *Across = threadsAcross(B, Threads, countOf(B, Grains[0]), countOf(B, Grains[1]));
    Value *Row = divide(B, Thread, Across);
    Own[1] = partOf(B, Grains[1], B.CreateSub(Thread, B.scale(Row, Across)), Across);
    Thread = Row;
    Threads = divide(B, Threads, Across);
  }

  bool KeepsOrder = false;
  Values Partials;
  for (const Array *A : Private.Reduced) {
    Fold Kind = *foldOf(*writerOf(Text, *A).Source);
    KeepsOrder |= isOrdered(Text, *A);
    B.CreateStore(Kind.Identity, Partials.emplace_back(B.stackSlot(Kind.Identity->getType())));
    Cells.divertToCell(*A, Partials.back());
  }
  Value *Rounds = B.index(1);
  if (!KeepsOrder && isUneven(Text))
    Rounds = B.CreateSelect(B.CreateICmpSGT(Threads, B.index(1)), B.index(UnevenRounds), Rounds);
  B.repeat({B.index(0), B.CreateSub(Rounds, B.index(1))}, 1, /*IsFinal=*/true, [&](Value *Round) {
    Value *Mirrored = B.CreateSub(B.CreateSub(Threads, B.index(1)), Thread);
    Value *Place = B.CreateSelect(B.CreateTrunc(Round, B.getInt1Ty()), Mirrored, Thread);
    Value *Index = B.add(B.scale(Round, Threads), Place);
    Own[0] = partOf(B, Grains[0], Index, B.scale(Rounds, Threads));
    // The part with the last iteration uses the real array, and so leaves the last values in it.
    for (const Array *A : Private.Scratch)
      Cells.divertToReplica(*A, Crew->Thread, B.CreateICmpNE(Own[0].Most, Grains[0].Most));
    emitPart(Text, Axes, Own, Known);
  });
  Cells.endDiversions();
  for (auto [A, Partial] : zip(Private.Reduced, Partials))
    B.CreateStore(B.CreateLoad(cast<AllocaInst>(Partial)->getAllocatedType(), Partial),
                  Cells.replicaOf(*A, Crew->Thread));
}

void LoopEmitter::emitWavefront(Pieces Text, const isl::set &Known) {
  unsigned Depth = Text.front().threadDepth();
  std::optional<Entry> Rows = enter(Text, Depth, Known);
  if (!Rows)
    return;
  Axis Along = axisAt(Text, Depth);
  Along.Grain = rowGrain(Text, Depth);
  int64_t Tallest = Text.front().Levels[Depth].Size / Along.Grain;
  Range Grains{};
  Value *Count = nullptr;
  if (Tallest > 1) {
    // The fewest rows, none taller than a tile, of which each thread has as many.
    Grains = grainsOf(B, Text, Along, Known);
    Value *Turns = divideUp(B, countOf(B, Grains), B.scale(Crew->Size, B.index(Tallest)));
    Count = B.min(B.scale(Turns, Crew->Size), countOf(B, Grains));
    Rows->Values = {B.index(0), B.CreateSub(Count, B.index(1))};
    Rows->Known = Known;
  }
  Crew->startWavefront(Rows->Values.Least);
  Value *First = B.add(Rows->Values.Least, Crew->Thread),
        *Left = B.CreateSub(Rows->Values.Most, First);
  Value *LastTurn =
      B.CreateSelect(B.CreateIsNeg(Left), B.index(-1), B.CreateUDiv(Left, Crew->Size));
  B.forEach({B.index(0), LastTurn}, 1, /*IsFinal=*/true, [&](Value *Turn) {
    Value *Row = B.add(First, B.scale(Turn, Crew->Size));
    if (Count)
      Rows->Inside = within(B, Text, Along, partOf(B, Grains, Row, Count));
    else
      B.bind(B.extraSymbol(Depth), Row);
    if (std::optional<Entry> Columns = enter(Rows->Inside, Depth + 1, Rows->Known))
      B.forEach(Columns->Values, 1, /*IsFinal=*/true, [&](Value *Column) {
        B.bind(B.extraSymbol(Depth + 1), Column);
        Crew->awaitColumn(Row, Column);
        emitChildren(Columns->Inside, Depth + 2, Columns->Known);
        Crew->finishColumn(Column);
      });
    Crew->finishRow(Row);
  });
}

void LoopEmitter::emitShared(Pieces Text, const isl::set &Known) {
  const Piece &First = Text.front();
  Crew->apart([&] {
    if (First.Levels[First.threadDepth()].Threads == Sharing::Wavefront)
      emitWavefront(Text, Known);
    else
      emitIndependent(Text, Known);
  });
  for (const Array *A : First.Private.Reduced)
    Crew->alone([&] { emitMerge(Text, *A, Known); });
}

} // namespace weft
