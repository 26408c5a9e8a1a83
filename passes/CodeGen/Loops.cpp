#include "Loops.h"
#include "TileEmitter.h"

using namespace llvm;

namespace weft {

/// Keeps the part of \p Domain on one side of the tile \p Anchor, of C.Size iterations.
static isl::set applyCut(const Nest &N, const isl::set &Domain, const Cut &C, const Poly &Anchor) {
  int64_t Width = C.Size * C.Scale;
  Poly Past = C.Value.poly() - Anchor * Width;
  auto AtLeast = [&](const Poly &Gap) {
    return whereNonNegative(N.isl(), dimensions(Domain), Gap);
  };
  return Domain.intersect(C.Side < 0   ? AtLeast(Poly(-1) - Past)
                          : C.Side > 0 ? AtLeast(Past - Width)
                                       : AtLeast(Past).intersect(AtLeast(Poly(Width - 1) - Past)));
}

static bool isAnchor(const Level &L, const Cut &C) {
  return L.isTile() && L.Value == C.Anchor && L.Size == C.Size;
}

/// A cut at a tile needs a division until that tile's loop is entered, so it waits for then.
Piece LoopEmitter::prepared(const Piece &P) const {
  Piece Result = P;
  // A copy must write back exactly the cells of its pieces, so no cut may wait past it.
  ArrayRef<Level> Outer = P.Levels;
  for (const std::shared_ptr<const Copy> &C : P.Copies)
    Outer = C->CopiesOut ? Outer.take_front(C->Depth) : Outer;
  if (all_of(P.Cuts, [&](const Cut &C) {
        return C.Size == 1 || any_of(Outer, [&](const Level &L) { return isAnchor(L, C); });
      })) {
    Result.Domain = P.Source->Domain;
    for (const Cut &C : P.Cuts)
      if (C.Size == 1)
        Result.Domain = applyCut(N, Result.Domain, C, C.Anchor.poly());
  }
  Result.Domain = Result.Domain.gist_params(N.Context);
  return Result;
}

Piece LoopEmitter::entered(Piece P, unsigned First, unsigned End) const {
  for (unsigned Depth = First; Depth < End; ++Depth) {
    const Level &L = P.Levels[Depth];
    P.Domain = withValue(P.Domain, L.Value.poly(), B.extraSymbol(Depth), L.Size);
    for (const Cut &C : P.Cuts)
      if (isAnchor(L, C))
        P.Domain = applyCut(N, P.Domain, C, Poly::symbol(B.extraSymbol(Depth)));
  }
  return P;
}

static SmallVector<const Copy *> copiesAt(Pieces Text, unsigned Depth) {
  SmallVector<const Copy *> Found;
  for (const std::shared_ptr<const Copy> &C : Text.front().Copies)
    if (C->Depth == Depth)
      Found.push_back(C.get());
  return Found;
}

static bool isPlain(Pieces Text, unsigned Depth) {
  return all_of(Text, [&](const Piece &P) {
    return none_of(P.Copies, [&](const auto &C) { return C->Depth > Depth; }) &&
           all_of(drop_begin(P.Levels, Depth),
                  [](const Level &L) { return !L.isTile() && L.Kind == Role::Sequential; });
  });
}

std::optional<LoopEmitter::Entry> LoopEmitter::enter(Pieces Text, unsigned Depth,
                                                     const isl::set &Known) {
  SymbolId Counter = B.extraSymbol(Depth);
  std::vector<Piece> Inside;
  isl::set Iterations = isl::set::empty(Known.get_space());
  for (const Piece &P : Text) {
    Inside.push_back(entered(P, Depth, Depth + 1));
    Iterations = Iterations.unite(Inside.back().Domain.params().remove_divs());
  }
  Iterations = Iterations.coalesce().gist(Known).coalesce();
  isl::set Line = withValue(universe(N.isl(), 1), Poly::symbol(0), Counter, 1)
                      .intersect_params(Iterations)
                      .project_out_param(parameterId(N.isl(), Counter));
  if (isEmpty(Line))
    return std::nullopt;
  return Entry{B.rangeOf(Line), std::move(Inside),
               isConvex(Iterations) ? Known.intersect(Iterations) : Known};
}

void LoopEmitter::emitLoop(Pieces Text, unsigned Depth, const isl::set &Known) {
  if (isTogether() && Text.front().isThreaded() && Text.front().threadDepth() == Depth)
    return emitShared(Text, Known);
  if (!isTogether() && isPlain(Text, Depth))
    return emitPlain(Text, Depth, Known, /*IsFinal=*/false);
  if (Text.front().Levels[Depth].Kind == Role::Stream ||
      (!isTogether() && TileEmitter::areRounds(N, Text, Depth)))
    return emitTile(Text, Depth, Known);
  std::optional<Entry> Loop = enter(Text, Depth, Known);
  if (!Loop)
    return;
  // Threads that all run a loop start each iteration together.
  auto Gather = [&] {
    if (isTogether())
      Crew->gather();
  };
  Gather();
  B.forEach(Loop->Values, 1, /*IsFinal=*/true, [&](Value *Current) {
    B.bind(B.extraSymbol(Depth), Current);
    emitChildren(Loop->Inside, Depth + 1, Loop->Known);
    Gather();
  });
}

void LoopEmitter::emitWithCopies(Pieces Text, unsigned Depth, const isl::set &Known) {
  SmallVector<const Copy *> Copies = copiesAt(Text, Depth);
  for (const Copy *C : Copies) {
    isl::set Needed = footprintOf(*C, Text, /*OnlyWritten=*/false);
    Values Origin;
    for (unsigned D = 0; D < C->Source->rank(); ++D)
      Origin.push_back(B.leastOf(valuesOf(Needed, Poly::symbol(D)).gist_params(Known)));
    Cells.placeCopy(*C, std::move(Origin));
    if (C->CopiesIn)
      emitCopy(*C, Text, /*IsInward=*/true, Known);
  }
  emitLoop(Text, Depth, Known);
  for (const Copy *C : Copies)
    if (C->CopiesOut)
      emitCopy(*C, Text, /*IsInward=*/false, Known);
}

void LoopEmitter::emitChildren(Pieces Text, unsigned Depth, const isl::set &Known) {
  for (Pieces Child : childrenAt(Text, Depth)) {
    if (N.Isl.hasFailed())
      return;
    B.locate(deepestOf(Child).Source->Where);
    if (isTogether() && !hasThreads(Child))
      Crew->alone([&] { emitWithCopies(Child, Depth, Known); });
    else
      emitWithCopies(Child, Depth, Known);
  }
}

void LoopEmitter::reserveBuffers(const Plan &P) {
  for (const Array &A : N.Arrays)
    if (A.IsVariable)
      Cells.addVariable(A, P.Text);
  for (unsigned Depth = 0; Depth < MaxLevels; ++Depth)
    for (Pieces Loop : childrenAt(P.Text, Depth))
      for (const Copy *C : copiesAt(Loop, Depth))
        reserveCopy(*C, Loop);
  for (Pieces Loop : sharedLoops(P.Text)) {
    for (const Array *A : Loop.front().Private.Scratch)
      Cells.addReplica(*A, /*IsWhole=*/true);
    for (const Array *A : Loop.front().Private.Reduced)
      Cells.addReplica(*A, /*IsWhole=*/false);
  }
}

void LoopEmitter::emit(const Plan &P, Team *Threads) {
  Crew = Threads;
  auto Text = map_to_vector<1>(P.Text, [&](const Piece &Each) { return prepared(Each); });
  emitChildren(Text, 0, isConvex(N.Context) ? N.Context : universeOfParameters(N.isl()));
}

} // namespace weft
