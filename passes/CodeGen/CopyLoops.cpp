// The loops that fill a copy's buffer and empty it. Each is an ordinary statement with a register
// tile, so it gets vectors and block transposes as any other does.
#include "Loops.h"

using namespace llvm;

namespace weft {

/// Rows of the source that are read side by side while a panel is filled.
constexpr int64_t RowsInFlight = 8;

isl::set LoopEmitter::footprintOf(const Copy &C, Pieces Text, bool OnlyWritten) const {
  isl::set Touched = isl::set::empty(universe(N.isl(), C.Source->rank()).get_space());
  for (const Piece &P : Text)
    for (const Access *A : P.Source->accesses())
      if (P.copyOf(*A) == &C && (A->IsWrite || !OnlyWritten))
        Touched = Touched.unite(P.Domain.apply(A->Relation));
  return Touched.coalesce();
}

void LoopEmitter::reserveCopy(const Copy &C, Pieces Text) {
  std::vector<Piece> Inside;
  for (const Piece &P : Text)
    Inside.push_back(entered(prepared(P), 0, C.Depth));
  isl::set Touched = footprintOf(C, Inside, /*OnlyWritten=*/false);
  Values Extents;
  for (unsigned D = 0; D < C.Source->rank(); ++D) {
    std::optional<int64_t> Bound = constantSpan(valuesOf(Touched, Poly::symbol(D)));
    // Constant strides make shorter code; otherwise small arrays should get small buffers.
    if (Bound && (*Bound == 1 || (!C.Panel && D == C.Order.back() && *Bound <= 256))) {
      Extents.push_back(B.index(*Bound));
      continue;
    }
    Range All = B.rangeOf(valuesOf(C.Source->Cells, Poly::symbol(D)), N.Context);
    Value *Extent = B.countOf(All);
    Extents.push_back(Bound ? B.min(Extent, B.index(*Bound)) : Extent);
  }
  const Piece &First = Text.front();
  Cells.addCopy(C, Extents, First.isThreaded() && First.threadDepth() < C.Depth);
}

/// Appends the loops of a copy, whose counter d is the array's dimension d.
static void addCopyLoops(Piece &P, const Copy &C, int64_t Lanes) {
  unsigned Along = C.Source->rank() - 1, Across = C.Panel ? C.Panel->Dimension : C.Order.back();
  unsigned Stream = Across == Along && C.Panel ? C.Order.back() : Along;
  auto Add = [&](unsigned D, int64_t Size = 1, Role Kind = Role::Sequential, int64_t Width = 1) {
    P.Levels.push_back({D,
                        Size > 1,
                        {Linear::counter(D), {}},
                        Size,
                        Kind,
                        Width,
                        Kind == Role::Lanes ? Lanes : 1});
  };
  for (unsigned D = 0; D <= Along; ++D)
    if (D != Stream && D != Across)
      Add(D);
  if (Stream == Across) {
    Add(Stream, 1, Role::Stream, C.Panel ? 1 : Lanes);
    if (!C.Panel)
      Add(Stream, 1, Role::Lanes, Lanes);
    return;
  }
  int64_t Width = C.Panel ? C.Panel->Width : std::max<int64_t>(Lanes, 2);
  bool Transposes = Stream == Along && Lanes > 1 && Width % Lanes == 0;
  if (Stream != Along)
    Add(Stream, RowsInFlight);
  Add(Across, Width);
  Add(Stream, 1, Role::Stream, Transposes ? Lanes : 1);
  if (Transposes)
    Add(Stream, 1, Role::Unrolled, Lanes);
  Add(Across, 1, Transposes || Stream != Along ? Role::Lanes : Role::Unrolled, Width);
}

void LoopEmitter::emitCopy(const Copy &C, Pieces Text, bool IsInward, const isl::set &Known) {
  unsigned Rank = C.Source->rank();
  Access &InArray = CopyAccesses.emplace_back(Access{C.Source, !IsInward, C.Source->ElementType});
  // The copy has no Source: one member's type tag would not be true of the fields of the others.
  SmallVector<Poly> Counters;
  for (unsigned D = 0; D < Rank; ++D) {
    // Counting a panel's dimension from its offset lines the tiles up with the strips.
    Poly Offset = C.Panel && C.Panel->Dimension == D ? C.Panel->Offset : Poly();
    InArray.Subscripts.push_back(
        {linearPart(Poly::symbol(D) + Offset), Offset - Offset.constantTerm()});
    Counters.push_back(Poly::symbol(D) - Offset);
  }
  Access &InBuffer = CopyAccesses.emplace_back(InArray);
  InBuffer.IsWrite = IsInward;
  InBuffer.Type = C.type();

  Statement S;
  S.Loops.resize(Rank);
  S.Domain = footprintOf(C, Text, /*OnlyWritten=*/!IsInward).apply(toMap(N.isl(), Rank, Counters));
  S.Write = IsInward ? &InBuffer : &InArray;
  S.Reads = {IsInward ? &InArray : &InBuffer};
  S.Value = N.Exprs.load(*S.Reads.front());
  S.Where = deepestOf(Text).Source->Where;
  if (C.Packed)
    S.Value = N.Exprs.rewrite(
        C.Packed, [&](const Expr *E) { return E->Read ? N.Exprs.load(InArray) : nullptr; });

  auto Alias = std::make_shared<Copy>(C);
  Alias->Members = {&InBuffer};
  Alias->Depth = 0;
  Cells.shareBuffer(*Alias, C);
  CopyAliases.push_back(Alias);
  Piece P{&S, "copy", S.Domain};
  P.Copies = {Alias};
  P.Levels.resize(C.Depth);
  bool FitsLanes = N.hasVectorForm(C.Source->ElementType);
  addCopyLoops(P, C, FitsLanes ? Core.lanesOf(widestBytes(N, P)) : 1);
  if (isTogether())
    P.Levels[C.Depth].Threads = Sharing::Independent;
  emitLoop(P, C.Depth, Known);
}

} // namespace weft
