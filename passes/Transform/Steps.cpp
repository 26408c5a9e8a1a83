#include "Transforms.h"
#include "weft/Analysis/Legality.h"
#include "weft/Plan/RegisterTile.h"
#include "weft/Plan/Threads.h"
#include "weft/Transform/ArrayCopy.h"

using namespace llvm;

namespace weft {

std::optional<unsigned> findLevel(const Nest &N, const Piece &P, StringRef Name) {
  // Of an unrolled stream and its window, the name means the stream.
  for (bool BySource : {false, true})
    for (auto [Depth, L] : enumerate(P.Levels))
      if (BySource ? Name == nameOf(N.Loops[L.Loop]) + std::string(L.Tiling, 't')
                   : Name.equals_insensitive(L.name()))
        return Depth;
  return std::nullopt;
}

OrRefusal<const Piece *> findPiece(const Plan &P, const Nest &N, ArrayRef<std::string> Names,
                                   const std::string &At) {
  const Piece *Best = nullptr;
  for (const Piece &Candidate : P.Text)
    if ((At.empty() || StringRef(At).equals_insensitive(Candidate.Name)) &&
        (!Best || Candidate.depth() > Best->depth()) && all_of(Names, [&](const std::string &Name) {
          return findLevel(N, Candidate, Name).has_value();
        }))
      Best = &Candidate;
  if (Best)
    return Best;
  return shapeRefusal("no statement" + (At.empty() ? "" : " " + At) + " lies in the loop" +
                      (Names.size() > 1 ? "s " : " ") + join(Names, " and "));
}

LoopRange loopAround(Plan &P, const Piece &Member, unsigned Depth) {
  size_t Begin = &Member - P.Text.data(), End = Begin + 1;
  while (Begin > 0 && P.Text[Begin].Shared > Depth)
    --Begin;
  while (End < P.Text.size() && P.Text[End].Shared > Depth)
    ++End;
  return {MutableArrayRef(P.Text).slice(Begin, End - Begin), Depth, &Member};
}

MaybeRefusal checkUnfixed(const LoopRange &Loop, unsigned Innermost) {
  for (const Piece &P : Loop.Text) {
    if (P.streamDepth() <= Innermost && P.streamDepth() < P.depth())
      return shapeRefusal("loop " + P.Levels[P.streamDepth()].name() +
                          " already runs a register tile");
    if (any_of(P.Copies, [&](const auto &C) { return C->Depth > Loop.Depth; }))
      return shapeRefusal("an array is already copied inside loop " + P.Levels[Loop.Depth].name());
  }
  return std::nullopt;
}

MaybeRefusal applyStep(Plan &P, const Step &S, const StepContext &Context) {
  if (S.Kind == StepKind::Interleave)
    return shapeRefusal("interleave does not combine with other steps");
  if (S.Kind != StepKind::Parallelize && hasThreads(P.Text))
    return shapeRefusal("threads already share a loop; parallelize must be the last step");
  ArrayRef<std::string> Names =
      ArrayRef(S.Loops).take_front(S.Kind == StepKind::Fuse ? 1 : MaxLevels);
  OrRefusal<const Piece *> Through = findPiece(P, Context.N, Names, S.At);
  if (!Through)
    return Through.refusal();
  Target T{P, S, Context, **Through, {}};
  for (const std::string &Name : Names)
    if (unsigned Depth = *findLevel(Context.N, T.Through, Name); !is_contained(T.Depths, Depth))
      T.Depths.push_back(Depth);
  if (T.Depths.size() != Names.size())
    return shapeRefusal("two of " + join(Names, ", ") + " are the same loop");

  static constexpr MaybeRefusal (*Functions[])(const Target &) = {
      distribute, fuse,      align,     interchange,   skew,      tile,
      split,      unrollJam, vectorize, scalarReplace, arrayCopy, parallelize};
  if (MaybeRefusal Reason = Functions[std::to_underlying(S.Kind)](T))
    return Reason;
  P.Steps.push_back(S);
  return std::nullopt;
}

static Refusal dependenceRefusal(const Nest &N, const Dependence &D) {
  return {"Dependence", "it would break " + describe(N, D), locationOf(*D.To, *D.ToAccess)};
}

MaybeRefusal checkThreads(MutableArrayRef<Piece> Text, const StepContext &Context) {
  const Dependence *D = findRace(Text, Context);
  return D ? MaybeRefusal(dependenceRefusal(Context.N, *D)) : std::nullopt;
}

/// Checks the copies and the register tile of the loop \p Text, and those inside it.
static MaybeRefusal checkLoop(MutableArrayRef<Piece> Text, unsigned Depth,
                              const StepContext &Context) {
  const Piece &First = Text.front();
  for (const std::shared_ptr<const Copy> &C : First.Copies)
    if (C->Depth == Depth)
      if (MaybeRefusal Reason = checkCopy(Text, *C, Context))
        return Reason;
  if (Depth >= First.depth())
    return std::nullopt;
  if (Depth == First.threadDepth())
    if (MaybeRefusal Reason = checkThreads(Text, Context))
      return Reason;
  if (Depth == First.streamDepth()) {
    std::optional<TileFacts> Facts = findTileFacts(Context.N, Text, Context.Deps);
    for (Piece &P : Text)
      P.Facts = Facts.value_or(TileFacts());
    if (!Facts || !buildRegisterTile(Context.N, Text))
      return shapeRefusal("the body of loop " + First.Levels[Depth].name() +
                          " does not fit a register tile");
    if (!Facts->IsIndependent)
      if (const Dependence *D = findViolation(unjammed(Text), Depth, Context.Deps))
        return dependenceRefusal(Context.N, *D);
    return std::nullopt;
  }
  for (Pieces Child : childrenAt(Text, Depth + 1))
    if (MaybeRefusal Reason =
            checkLoop(Text.slice(Child.data() - Text.data(), Child.size()), Depth + 1, Context))
      return Reason;
  return std::nullopt;
}

MaybeRefusal checkPlan(MutableArrayRef<Piece> Text, unsigned Depth, const StepContext &Context) {
  MaybeRefusal Reason;
  if (const Dependence *D = findViolation(Text, Depth, Context.Deps))
    Reason = dependenceRefusal(Context.N, *D);
  for (Pieces Child : childrenAt(Text, Depth))
    if (!Reason)
      Reason = checkLoop(Text.slice(Child.data() - Text.data(), Child.size()), Depth, Context);
  return Context.N.Isl.hasFailed() ? quotaRefusal() : Reason;
}

} // namespace weft
