// Parallelizing shares the iterations of one loop among threads.
//
// Legal when every dependence inside the loop stays within one value of its counter, but for those
// on arrays that each thread can have for itself: scratch arrays and the cells of reductions.
//
// As a wavefront, threads take the iterations in turn, and each follows the one before it along
// the next loop in. Legal when no dependence between two iterations runs backward along that loop.
#include "Transforms.h"
#include "weft/Analysis/Legality.h"
#include "weft/Plan/Frame.h"
#include "weft/Plan/Threads.h"

using namespace llvm;

namespace weft {

/// A loop that has gone into a register tile is shared through its strips.
static unsigned outsideRegisters(const Piece &P, unsigned Depth) {
  if (!P.Levels[Depth].isInRegisters())
    return Depth;
  return find_if(P.Levels, [&](const Level &L) { return L.Value == P.Levels[Depth].Value; }) -
         P.Levels.begin();
}

static MaybeRefusal startWavefront(const LoopRange &Loop, int64_t Block) {
  const Piece &First = Loop.Text.front();
  unsigned Next = Loop.Depth + 1;
  std::string Name = First.Levels[Loop.Depth].name();
  if (sharedDepth(Loop.Text) <= Next || Loop.Depth >= First.streamDepth())
    return shapeRefusal("a wavefront needs one loop around the whole body of loop " + Name);
  bool IsStream = Next == First.streamDepth();
  for (const Piece &P : Loop.Text)
    for (const std::shared_ptr<const Copy> &C : P.Copies)
      if (C->Depth == Next || (C->Depth > Next && Block > 1))
        return shapeRefusal("an array is already copied inside loop " + Name);
  if (Block == 1 && IsStream)
    return shapeRefusal("a wavefront along a register tile needs blocks of several iterations");
  if (Block > 1)
    if (MaybeRefusal Reason = insertTileLoop(Loop.Text, Next, Block, Next))
      return Reason;
  for (Piece &P : Loop.Text)
    P.Levels[Loop.Depth].Threads = Sharing::Wavefront;
  return std::nullopt;
}

MaybeRefusal parallelize(const Target &T) {
  SmallVector<unsigned, 2> Depths;
  for (unsigned Depth : T.Depths)
    Depths.push_back(outsideRegisters(T.Through, Depth));
  sort(Depths);
  LoopRange Loop = T.loopAt(Depths.front());
  std::string Name = T.Through.Levels[Loop.Depth].name();
  if (hasThreads(Loop.Text))
    return shapeRefusal("threads already share loop " + Name + ", or one in or around it");
  if (Loop.Depth > T.Through.streamDepth())
    return shapeRefusal("loop " + Name + " is unrolled");
  if (int64_t Block = T.Request.Numbers.empty() ? 0 : T.Request.Numbers.front())
    return Depths.size() == 1 ? startWavefront(Loop, Block)
                              : shapeRefusal("a wavefront shares only one loop");
  unsigned Second = T.Through.Levels[Depths.back()].Loop;
  for (Piece &P : Loop.Text) {
    P.Levels[Loop.Depth].Threads = Sharing::Independent;
    if (Depths.size() == 1)
      continue;
    auto Inner = find_if(drop_begin(P.Levels, Loop.Depth + 1),
                         [&](const Level &L) { return L.Loop == Second; });
    if (Inner == P.Levels.end() || Inner->Value == P.Levels[Loop.Depth].Value)
      return shapeRefusal("loop L" + Twine(Second) + " is not a second loop around all of " + Name);
    Inner->Threads = Sharing::Independent;
  }
  return std::nullopt;
}

static bool touches(const Piece &P, const Array &A) {
  return any_of(P.Source->accesses(), [&](const Access *X) { return X->Target == &A; });
}

/// Whether all that \p Text does with \p A is to fold values into one cell, in one way.
static bool isReduced(Pieces Text, unsigned Depth, const Array &A) {
  const Piece &Leader = writerOf(Text, A);
  const Access &Cell = *Leader.Source->Write;
  std::optional<Fold> Kind = foldOf(*Leader.Source);
  ArrayRef<Level> Outer = ArrayRef(Leader.Levels).take_front(Depth);
  if (!Kind ||
      !all_of(Cell.Subscripts, [&](const Subscript &S) { return isDetermined(S.Row, Outer); }))
    return false;
  return all_of(Text, [&](const Piece &P) {
    return !touches(P, A) ||
           (P.Source->Write->Target == &A && foldOf(*P.Source) == Kind &&
            all_of(P.Source->accesses(),
                   [&](const Access *X) { return X->Target != &A || X->namesSameCell(Cell); }) &&
            all_of(seq(Depth), [&](unsigned D) { return P.Levels[D].Value == Outer[D].Value; }));
  });
}

static bool isCertainWrite(const Statement &S, const Access &A) {
  return A.IsWrite && A.isAffine() && A.IsExact && !A.IsConditional && !S.Predicate;
}

/// Whether each iteration writes every cell of \p A before it reads it.
static bool isWrittenFirst(Pieces Text, unsigned Depth, const Array &A, ArrayRef<Link> Links) {
  for (auto [Index, P] : enumerate(Text))
    for (const Access *Read : P.Source->Reads) {
      if (Read->Target != &A)
        continue;
      isl::set Exposed = Read->Relation.domain();
      for (const Link &L : Links)
        if (L.To == Index && L.Source->ToAccess == Read && !L.Source->IsReduction &&
            isCertainWrite(*L.Source->From, *L.Source->FromAccess))
          Exposed = Exposed.subtract(pairsAtDistance(Text, L, Depth, 0, 0)
                                         .project_out(isl::dim::set, 0, L.Source->From->depth()));
      if (!Read->isAffine() || !Read->IsExact || !isEmpty(Exposed))
        return false;
    }
  return true;
}

/// Whether the last iteration surely writes every cell of \p A that any iteration may.
static bool isWrittenLast(const Nest &N, Pieces Text, unsigned Depth, const Array &A) {
  // { [values of the loops down to this one] } and { [the same] -> [cell] }
  isl::set Iterations = isl::set::empty(universe(N.isl(), Depth + 1).get_space());
  isl::map Possible = isl::map::from_domain_and_range(Iterations, universe(N.isl(), A.rank()));
  isl::map Certain = Possible;
  for (const Piece &P : Text) {
    ArrayRef<Level> Loops = ArrayRef(P.Levels).take_front(Depth + 1);
    if (!P.Cuts.empty() || any_of(Loops.drop_back(), std::mem_fn(&Level::isTile)))
      return false;
    isl::map Values = toMap(N.isl(), P.Source->depth(),
                            map_to_vector(Loops, [](const Level &L) { return L.Value.poly(); }));
    Iterations = Iterations.unite(P.Domain.apply(Values));
    if (const Access &Write = *P.Source->Write; Write.Target == &A) {
      isl::map Cells = Write.Relation.apply_domain(Values);
      Possible = Possible.unite(Cells);
      Certain = isCertainWrite(*P.Source, Write) ? Certain.unite(Cells) : Certain;
    }
  }
  // The emitter finds the last iteration from the bounds, which must therefore be exact.
  Iterations = Iterations.intersect_params(N.Context);
  if (!all_of(Text, [](const Piece &P) { return !P.Domain.involves_locals().is_true(); }) ||
      !isSubset(Iterations.remove_divs(), Iterations))
    return false;
  isl::set Last = isl::map::from_range(Iterations)
                      .move_dims(isl::dim::in, 0, isl::dim::out, 0, Depth)
                      .lexmax()
                      .wrap()
                      .flatten();
  auto Written = [&](const isl::map &Cells, const isl::set &When) {
    return Cells.intersect_domain(When).project_out(isl::dim::in, Depth, 1).wrap();
  };
  return isSubset(Written(Possible, Iterations), Written(Certain, Last));
}

/// \p Text with the plain counter of \p Along in place of the loop at \p Depth.
static std::vector<Piece> measuredAlong(Pieces Text, unsigned Depth, const Axis &Along) {
  std::vector<Piece> Result(Text.begin(), Text.end());
  for (auto [P, From] : zip(Result, Along.Depths))
    P.Levels[Depth] = {.Value = P.Levels[From].Value};
  return Result;
}

static bool runsBackward(Pieces Text, const Link &L, unsigned Depth) {
  return !isEmpty(pairsAtDistance(Text, L, Depth, std::nullopt, -1));
}

static const Dependence *findBackward(Pieces Text, unsigned Depth, ArrayRef<Link> Links) {
  for (Link L : Links) {
    // Reductions may be reordered, but not run at the same time.
    if (runsBackward(Text, L, Depth))
      return L.Source;
    L.Pairs = pairsAtDistance(Text, L, Depth, 1, std::nullopt);
    if (runsBackward(Text, L, Depth + 1))
      return L.Source;
  }
  return nullptr;
}

const Dependence *findRace(MutableArrayRef<Piece> Text, const StepContext &Context) {
  unsigned Depth = Text.front().threadDepth();
  std::vector<Link> Links = linksWithin(Text, Depth, Context.Deps);
  if (Text.front().Levels[Depth].Threads == Sharing::Wavefront)
    return findBackward(Text, Depth, Links);

  ThreadFacts Private;
  SmallVector<Axis, 2> Axes = axesOf(Text);
  for (const Axis &Along : Axes) {
    std::vector<Piece> Plain = measuredAlong(Text, Depth, Along);
    for (const Link &L : Links) {
      const Array &A = *L.Source->FromAccess->Target;
      if (is_contained(Private.Scratch, &A) || is_contained(Private.Reduced, &A) ||
          (isEmpty(pairsAtDistance(Plain, L, Depth, 1, std::nullopt)) &&
           !runsBackward(Plain, L, Depth)))
        continue;
      if (A.Rows || (!A.IsVariable && A.Cells.is_null()) || any_of(Text, [&](const Piece &P) {
            return any_of(P.Copies, [&](const auto &C) { return C->Source == &A; });
          }))
        return L.Source;
      // Then each thread has one stretch of the original order.
      bool IsInOrder =
          Axes.size() == 1 && none_of(Links, [&](const Link &Other) {
            return Other.Source->FromAccess->Target == &A && runsBackward(Plain, Other, Depth);
          });
      if (isReduced(Text, Depth, A) &&
          (IsInOrder || !foldOf(*writerOf(Text, A).Source)->isOrdered()))
        Private.Reduced.push_back(&A);
      else if (IsInOrder &&
               isWrittenFirst(Plain, Depth, A,
                              linksWithin(Text, Depth, Context.Deps, /*WithRedundant=*/true)) &&
               isWrittenLast(Context.N, Plain, Depth, A))
        Private.Scratch.push_back(&A);
      else
        return L.Source;
    }
  }
  for (Piece &P : Text)
    P.Private = Private;
  return nullptr;
}

} // namespace weft
