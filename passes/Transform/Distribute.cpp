// Distribution gives each cycle of dependences in a loop a loop of its own.
//
//   for i: { A; B }   becomes   for i: A;  for i: B
//
// It is legal by construction: the new loops come in the order of the dependences between them.
#include "Transforms.h"
#include "weft/Analysis/Legality.h"
#include "weft/Plan/Frame.h"

using namespace llvm;

namespace weft {

void regroup(MutableArrayRef<Piece> Text, unsigned Depth, ArrayRef<std::vector<unsigned>> Groups) {
  std::vector<Piece> Result;
  for (const std::vector<unsigned> &Group : Groups)
    for (auto [Position, Index] : enumerate(Group)) {
      Piece &P = Result.emplace_back(Text[Index]);
      unsigned Previous = Position ? Group[Position - 1] : Index;
      unsigned First = std::min(Previous, Index), Last = std::max(Previous, Index);
      P.Shared = Position ? sharedDepth(Text.slice(First, Last - First + 1)) : Depth;
    }
  Result.front().Shared = Text.front().Shared;
  std::ranges::move(Result, Text.begin());
}

void dropSingleIterations(MutableArrayRef<Piece> Text, unsigned Depth) {
  for (Pieces Child : childrenAt(Text, Depth)) {
    MutableArrayRef<Piece> Loop = Text.slice(Child.data() - Text.data(), Child.size());
    const Piece &First = Loop.front();
    if (First.depth() <= Depth || First.streamDepth() <= Depth)
      continue;
    // Pieces with the same loops so far agree on the value, so the loop does not order them.
    auto Outer = [&](const Piece &P) { return ArrayRef(P.Levels).take_front(Depth + 1); };
    bool RunsOnce = isDetermined(First.Levels[Depth].Value.Row, Outer(First).drop_back()) &&
                    all_of(Loop, [&](const Piece &P) {
                      return none_of(P.Copies, [&](const auto &C) { return C->Depth >= Depth; }) &&
                             all_of_zip(Outer(P), Outer(First), [](const Level &A, const Level &B) {
                               return A.Value == B.Value;
                             });
                    });
    for (Piece &P : Loop.take_front(RunsOnce ? Loop.size() : 0)) {
      P.Levels.erase(P.Levels.begin() + Depth);
      P.Shared -= &P != &First;
    }
    dropSingleIterations(Loop, RunsOnce ? Depth : Depth + 1);
  }
}

static MaybeRefusal checkSeparable(const LoopRange &Loop) {
  if (any_of(Loop.Through->Copies, [&](const auto &C) { return C->Depth == Loop.Depth; }))
    return shapeRefusal("an array is already copied for loop " +
                        Loop.Through->Levels[Loop.Depth].name());
  return checkUnfixed(Loop, Loop.Depth);
}

MaybeRefusal distribute(const Target &T) {
  LoopRange Loop = T.loop();
  if (MaybeRefusal Reason = checkSeparable(Loop))
    return Reason;
  if (Loop.Text.size() == 1)
    return shapeRefusal("loop " + T.Request.Loops.front() + " has only one statement");
  std::vector<Link> Links = linksWithin(Loop.Text, Loop.Depth, T.Context.Deps);
  std::vector<std::vector<unsigned>> Groups;
  bool KeepsBodies = !T.Request.Numbers.empty() && T.Request.Numbers.front() != 0;
  for (std::vector<unsigned> &Group : findCycles(Loop.Text.size(), Links)) {
    // Neighbours from one innermost loop stay together, on request.
    unsigned First = Groups.empty() ? 0 : Groups.back().front();
    if (KeepsBodies && !Groups.empty() && Groups.back().back() < Group.front() &&
        isPerfect(Loop.Text.slice(First, Group.back() - First + 1)) &&
        all_of(Group,
               [&](unsigned I) { return isEqual(Loop.Text[I].Domain, Loop.Text[First].Domain); }))
      append_range(Groups.back(), Group);
    else
      Groups.push_back(std::move(Group));
  }
  if (Groups.size() == 1) {
    auto Backward = find_if(Links, [](const Link &L) { return L.From > L.To; });
    if (Backward == Links.end())
      return shapeRefusal("loop " + T.Request.Loops.front() + " has only one body");
    return Refusal{"Dependence", "it would break " + describe(T.Context.N, *Backward->Source)};
  }
  regroup(Loop.Text, Loop.Depth, Groups);
  dropSingleIterations(Loop.Text, Loop.Depth);
  return std::nullopt;
}

OrRefusal<LoopRange> isolate(const Target &T, unsigned Outer, unsigned Inner) {
  LoopRange Whole = T.loopAt(Outer), Part = T.loopAt(Inner);
  if (MaybeRefusal Reason = checkUnfixed(Whole, Inner))
    return *Reason;
  if (Whole.Text.size() == Part.Text.size())
    return Whole;
  if (MaybeRefusal Reason = checkSeparable(Whole))
    return *Reason;
  if (Part.Text.begin() != Whole.Text.begin())
    Part.Text.front().Shared = Outer;
  if (Part.Text.end() != Whole.Text.end())
    Part.Text.end()->Shared = Outer;
  return T.loopAt(Outer);
}

} // namespace weft
