// Steps that a user asks for. What a request leaves open is filled in every plausible way, and
// the cheapest legal result wins.
#include "Forced.h"
#include "weft/Plan/KeptCells.h"
#include "weft/Planner/Planner.h"

using namespace llvm;

namespace weft {

/// \p S with its loops, statement and array by number, so that it means the same to a later pass.
static Step numbered(const Plan &P, Step S, const Nest &N) {
  auto Number = [&](MutableArrayRef<std::string> Loops, std::string &At) {
    OrRefusal<const Piece *> Through = findPiece(P, N, Loops, At);
    if (!Through)
      return;
    At = (*Through)->Name;
    for (std::string &Name : Loops)
      Name = (*Through)->Levels[*findLevel(N, **Through, Name)].name();
  };
  if (S.Kind == StepKind::Fuse) {
    Number(S.Loops.front(), S.At);
    // Neighbours often count with the same variable, so the second loop is sought further on.
    Plan Rest = P;
    auto Own = std::ranges::find(Rest.Text, S.At, &Piece::Name);
    Rest.Text.erase(Rest.Text.begin(), std::ranges::next(Own, 1, Rest.Text.end()));
    if (OrRefusal<const Piece *> Next = findPiece(Rest, N, S.Loops.back(), S.Other))
      S.Other = (*Next)->Name;
    Number(S.Loops.back(), S.Other);
  } else {
    Number(S.Loops, S.At);
  }
  if (S.Kind != StepKind::Fuse && S.Kind != StepKind::ArrayCopy && !S.Other.empty())
    Number(S.Other, S.At);
  // A table of rows has the name of the array that it leads to.
  const Array *Source = nullptr;
  for (const Array &A : N.Arrays)
    if (S.Kind == StepKind::ArrayCopy && isCalled(N, A, S.Other) &&
        (!Source || A.rank() > Source->rank()))
      Source = &A;
  if (Source)
    S.Other = "A" + std::to_string(Source->Id);
  S.Nest.clear();
  return S;
}

static MaybeRefusal applyAll(Plan &P, ArrayRef<Step> Steps, const StepContext &Context) {
  for (const Step &S : Steps)
    if (MaybeRefusal Reason = applyStep(P, numbered(P, S, Context.N), Context))
      return Reason;
  return std::nullopt;
}

MaybeRefusal applyChecked(Plan &P, ArrayRef<Step> Steps, const StepContext &Context) {
  Plan Trial = P;
  if (MaybeRefusal Reason = applyAll(Trial, Steps, Context))
    return Reason;
  if (MaybeRefusal Reason = checkPlan(Trial.Text, 0, Context))
    return Reason;
  P = std::move(Trial);
  return std::nullopt;
}

/// Why a step that Weft picked itself, and that made \p Trial of \p P, is not worth having.
static MaybeRefusal checkGain(const Plan &P, const Choice &Trial, const Step &Request,
                              const StepContext &Context, const CostModel &Costs) {
  const Step &Last = Trial.Candidate.Steps.back();
  Pieces Text = Trial.Candidate.Text;
  if (Request.Kind == StepKind::Interchange && Trial.Cycles >= Costs.cycles(P.Text, 0))
    return Refusal{"NoGain", "the loops are already in the best legal order"};
  if (Last.Kind == StepKind::Tile && Last.Loops.size() == 1 && Request.Loops.empty() &&
      Request.Numbers.empty() &&
      (deepestOf(P.Text).depth() > 1 || !Context.N.Where.Loops.front()->isOutermost()))
    return Refusal{"NoGain", "strips of a single inner loop change no order"};
  if (Last.Kind == StepKind::ScalarReplace &&
      findKeptCells(
          Context.N,
          bodyAround(Text, *find_if(Text, [&](const Piece &X) { return X.Name == Last.At; })))
          .empty())
    return Refusal{"NoGain", "no cell is used by two neighbouring iterations of an innermost loop"};
  return std::nullopt;
}

/// Applies the cheapest legal completion of \p Request to the loops around the piece it names.
static MaybeRefusal applyBest(Plan &P, const Step &Request, const StepContext &Context,
                              const CostModel &Costs) {
  OrRefusal<const Piece *> Through = findPiece(P, Context.N, Request.Loops, Request.At);
  if (!Through)
    return Through.refusal();
  std::vector<Choice> Candidates;
  MaybeRefusal Misfit, Illegal;
  for (const Completion &Steps : findCompletions(P, **Through, Request, Context)) {
    Choice Trial{P};
    if (MaybeRefusal Reason = applyAll(Trial.Candidate, Steps, Context)) {
      Misfit = Misfit ? Misfit : Reason;
      continue;
    }
    // These two only prepare for other steps, so their own price says nothing.
    bool IsPriced = Request.Kind != StepKind::Distribute && Request.Kind != StepKind::Skew;
    Trial.Cycles = IsPriced ? Costs.cycles(Trial.Candidate.Text, 0) : 0;
    Candidates.push_back(std::move(Trial));
  }
  stable_sort(Candidates, [](const Choice &A, const Choice &B) { return A.Cycles < B.Cycles; });
  for (Choice &Trial : Candidates) {
    if (MaybeRefusal Reason = checkPlan(Trial.Candidate.Text, 0, Context)) {
      Illegal = Illegal ? Illegal : Reason;
      continue;
    }
    if (!Context.Opts.Eager)
      if (MaybeRefusal Reason = checkGain(P, Trial, Request, Context, Costs))
        return Illegal ? Illegal : Reason;
    P = std::move(Trial.Candidate);
    return std::nullopt;
  }
  return Illegal ? Illegal : Misfit.value_or(Refusal{"Shape", "the nest has too few loops"});
}

/// The deepest statement of each innermost loop, deepest loops first.
static std::vector<const Piece *> findBodies(Pieces Text, unsigned Depth = 0) {
  std::vector<const Piece *> Bodies;
  for (Pieces Loop : childrenAt(Text, Depth))
    if (!isPerfect(Loop))
      append_range(Bodies, findBodies(Loop, Depth + 1));
    else if (Loop.front().depth() > Depth)
      Bodies.push_back(&deepestOf(Loop));
  stable_sort(Bodies, [](const Piece *A, const Piece *B) { return A->depth() > B->depth(); });
  return Bodies;
}

/// Applies \p Request around each innermost loop that it has not already reached through another.
static MaybeRefusal applyThroughout(Plan &P, Step Request, const StepContext &Context,
                                    const CostModel &Costs) {
  const Plan Before = P;
  MaybeRefusal First;
  for (const Piece *Body : findBodies(Before.Text)) {
    auto Now = find_if(P.Text, [&](const Piece &X) { return X.Name == Body->Name; });
    if (Now == P.Text.end() ||
        !all_of_zip(Now->Levels, Body->Levels, [](const Level &A, const Level &B) {
          return A.Value == B.Value && A.Size == B.Size && A.Kind == B.Kind &&
                 A.Threads == B.Threads;
        }))
      continue;
    Request.At = Body->Name;
    MaybeRefusal Reason = applyBest(P, Request, Context, Costs);
    First = First ? First : Reason;
  }
  if (P.Steps.size() > Before.Steps.size())
    return std::nullopt;
  return First.value_or(Refusal{"Shape", "the nest's loops store nothing"});
}

/// Fuses neighbours for as long as that is legal: outer loops, and then those that meet inside.
static MaybeRefusal fuseAll(Plan &P, const Step &Request, const StepContext &Context) {
  size_t Before = P.Steps.size();
  MaybeRefusal First;
  auto Fuses = [&](const Step &S) {
    MaybeRefusal Reason = applyChecked(P, S, Context);
    First = First ? First : Reason;
    return !Reason;
  };
  while (any_of(findFusions(P, Request), Fuses)) {
  }
  if (P.Steps.size() > Before)
    return std::nullopt;
  return First.value_or(Refusal{"Shape", "no loop follows another that it could join"});
}

/// On a refusal the plan is unchanged.
static MaybeRefusal forceStep(Plan &P, const Step &Request, const StepContext &Context) {
  if (isComplete(Request))
    return applyChecked(P, Request, Context);
  if (Request.Kind == StepKind::Fuse)
    return fuseAll(P, Request, Context);
  if (Request.Kind == StepKind::Parallelize && Request.At.empty() && Request.Numbers.empty() &&
      Request.Other.empty()) {
    OrRefusal<double> Gain = shareBestLoops(P, Context);
    return Gain ? std::nullopt : MaybeRefusal(Gain.refusal());
  }
  CostModel Costs(Context.N, Context.Deps, Context.Core, Context.Opts, typicalSizes(Context.N));
  if (Request.Kind == StepKind::ArrayCopy)
    return copyArrays(P, Request, Context, Costs);
  if (Request.Loops.empty() && Request.At.empty())
    return applyThroughout(P, Request, Context, Costs);
  return applyBest(P, Request, Context, Costs);
}

/// Whether fusion has put the statement of \p S in a body that already had such a step.
static bool isAlreadyServed(const Plan &P, const Step &S, const Nest &N) {
  auto BodyOf = [&](const Step &X) {
    OrRefusal<const Piece *> Through = findPiece(P, N, {}, X.At);
    return Through ? bodyAround(P.Text, **Through).data() : nullptr;
  };
  return any_of(P.Steps, [&](const Step &Done) {
    return Done.Kind == S.Kind && Done.Other == S.Other && Done.At != S.At &&
           BodyOf(Done) == BodyOf(S);
  });
}

/// Applies \p Steps again now that the loops have changed. One that no longer fits is chosen anew.
static MaybeRefusal reapply(Plan &P, ArrayRef<Step> Steps, const StepContext &Context) {
  for (const Step &S : Steps) {
    MaybeRefusal Reason = applyChecked(P, S, Context);
    Step Open{S.Kind, {}, {}, S.Kind == StepKind::ArrayCopy ? S.Other : "", S.At};
    if (Reason && !isAlreadyServed(P, S, Context.N) && forceStep(P, Open, Context))
      return Reason;
  }
  return std::nullopt;
}

/// Register tiles and copies fix the loops inside them, so a request goes before the earlier
/// steps of later phases. That is what lets passes run in any order.
static MaybeRefusal insertStep(Plan &P, const Step &Request, const StepContext &Context) {
  ArrayRef<Step> Before = ArrayRef(P.Steps).take_until(
      [&](const Step &S) { return phaseOf(S.Kind) > phaseOf(Request.Kind); });
  ArrayRef<Step> After = ArrayRef(P.Steps).drop_front(Before.size());
  if (After.empty() || (!Request.At.empty() && isComplete(Request)))
    if (MaybeRefusal Reason = forceStep(P, Request, Context); !Reason || After.empty())
      return Reason;
  Plan Trial = Plan::original(Context.N);
  MaybeRefusal Reason = applyAll(Trial, Before, Context)
                            .or_else([&] { return forceStep(Trial, Request, Context); })
                            .or_else([&] { return reapply(Trial, After, Context); });
  if (!Reason)
    P = std::move(Trial);
  return Reason;
}

ForcedPlan forcePlan(const StepContext &Context, ArrayRef<Step> Earlier, ArrayRef<Step> Requests) {
  Plan P = Plan::original(Context.N);
  if (P.Text.empty())
    return {{}, {{Requests.front(), {"Shape", "the nest stores nothing"}}}};
  if (MaybeRefusal Reason = applyChecked(P, Earlier, Context))
    return {{}, {{Requests.empty() ? Earlier.front() : Requests.front(), *Reason}}};
  // A whole plan may pass through illegal orders, as the planner's do, if it ends in a legal one.
  if (Requests.size() != 1 && all_of(Requests, isComplete) && !applyChecked(P, Requests, Context))
    return {std::move(P), {}};

  ForcedPlan Forced;
  for (const Step &Request : Requests) {
    Context.N.Isl.renewQuota();
    MaybeRefusal Reason = insertStep(P, Request, Context);
    if (Context.N.Isl.hasFailed())
      return {{}, {{Request, quotaRefusal()}}};
    if (Reason)
      Forced.Refused.emplace_back(Request, *Reason);
    else
      Forced.Result = P;
  }
  return Forced;
}

} // namespace weft
