// Parallelizing shares the iterations of one loop among threads.
//
// Legal when every dependence inside the loop stays within one value of its counter, but for those
// on arrays that each thread can have for itself: scratch arrays and the cells of reductions.
//
// Around an outer loop, each thread runs that loop whole on its own part of the shared one. Legal
// when the same holds of every dependence inside the outer loop.
//
// As a wavefront, threads take the iterations in turn, and each follows the one before it along
// the next loop in. Legal when no dependence between two iterations runs backward along that loop.
#include "Coverage.h"
#include "Transforms.h"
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

/// The subscript of the cell that \p P writes which is just the counter of \p L, from the last.
static std::optional<size_t> dimensionWalked(const Piece &P, const Level &L) {
  for (auto [Index, S] : enumerate(reverse(P.Source->Write->Subscripts)))
    if (S.Row.Coef == L.Value.Row.Coef)
      return Index;
  return std::nullopt;
}

/// The loop around \p P, inside \p Depth, that stands for the loop \p Shared of \p Model: that very
/// one, or else the one that walks the same dimension of the result.
static Level *findCounterpart(Piece &P, unsigned Depth, const Piece &Model, const Level &Shared) {
  auto Inside = drop_begin(P.Levels, Depth + 1);
  auto Found = find_if(Inside, [&](const Level &L) { return L.Loop == Shared.Loop; });
  if (std::optional<size_t> Walked = dimensionWalked(Model, Shared);
      Walked && Found == Inside.end())
    Found = find_if(Inside, [&](const Level &L) { return dimensionWalked(P, L) == Walked; });
  return Found == Inside.end() ? nullptr : &*Found;
}

static MaybeRefusal shareAround(const Target &T) {
  const Level &Shared = T.Through.Levels[T.Depths.front()];
  std::optional<unsigned> Depth = findLevel(T.Context.N, T.Through, T.Request.Other);
  if (T.Depths.size() > 1 || !T.Request.Numbers.empty())
    return shapeRefusal("'around' shares only one loop, and not as a wavefront");
  if (!Depth || *Depth >= std::min(T.Depths.front(), T.Through.streamDepth()))
    return shapeRefusal("loop " + T.Request.Other + " is not around loop " + Shared.name());
  LoopRange Loop = T.loopAt(*Depth);
  if (hasThreads(Loop.Text))
    return shapeRefusal("threads already share a loop in or around loop " + T.Request.Other);
  for (Piece &P : Loop.Text) {
    Level *Own = findCounterpart(P, *Depth, T.Through, Shared);
    if (!Own)
      return shapeRefusal("statement " + P.Name + " lies in no loop like " + Shared.name());
    Own->Threads = Sharing::Independent;
    P.Levels[*Depth].Threads = Sharing::Around;
  }
  return std::nullopt;
}

MaybeRefusal parallelize(const Target &T) {
  if (!T.Request.Other.empty())
    return shareAround(T);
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
    return !P.Source->touches(A) ||
           (P.Source->Write->Target == &A && foldOf(*P.Source) == Kind &&
            all_of(P.Source->accesses(),
                   [&](const Access *X) { return X->Target != &A || X->namesSameCell(Cell); }) &&
            all_of(seq(Depth), [&](unsigned D) { return P.Levels[D].Value == Outer[D].Value; }));
  });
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

/// Links that are not exact take any points less than a tile's size apart to share a tile, and any
/// others to lie in two. So this and checkPlan hold wherever the rows start; see rowGrain.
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
      if (A.hasTables() || (!A.IsVariable && A.Cells.is_null()) ||
          any_of(Text, [&](const Piece &P) {
            return any_of(P.Copies, [&](const auto &C) { return C->Source == &A; });
          }))
        return L.Source;
      // Then each thread has one stretch of the original order.
      bool IsInOrder =
          Axes.size() == 1 && Along.Depths.front() == Depth &&
          none_of(Links, [&](const Link &Other) {
            return Other.Source->FromAccess->Target == &A && runsBackward(Plain, Other, Depth);
          });
      if (isReduced(Text, Depth, A) && (IsInOrder || !isOrdered(Text, A)))
        Private.Reduced.push_back(&A);
      else if (IsInOrder && isWrittenLast(Context.N, Plain, Depth, A) &&
               isWrittenFirst(Plain, Depth + 1, Context.Deps,
                              [&](const Access &X) { return X.Target == &A; }))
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
