// Steps that a user asks for. What a request leaves open is filled in every plausible way, and
// the cheapest legal result wins.
#include "Search.h"
#include "weft/Planner/Planner.h"
#include "weft/Transform/ArrayCopy.h"

using namespace llvm;

namespace weft {

/// Orders are tried among this many innermost loops.
constexpr unsigned MaxPermuted = 4;

static std::vector<Step> fusions(const Plan &P, const Step &Request) {
  std::vector<Step> Found;
  for (auto [Index, Late] : enumerate(P.Text))
    for (size_t Before = Index; Before-- > 0 && Late.Shared < Late.depth();) {
      const Piece &Early = P.Text[Before];
      if (sharedDepth(Pieces(&Early, &Late + 1)) < Late.Shared)
        break;
      if (Early.depth() > Late.Shared) {
        Found.push_back({StepKind::Fuse,
                         {Early.Levels[Late.Shared].name(), Late.Levels[Late.Shared].name()},
                         Request.Numbers,
                         Late.Name,
                         Early.Name});
        break;
      }
    }
  return Found;
}

/// The lists of loops that \p Request could mean, around \p P.
static std::vector<std::vector<std::string>> loopChoices(const Piece &P, const Step &Request) {
  if (!Request.Loops.empty())
    return {Request.Loops};
  SmallVector<unsigned> Loops;
  for (auto [Depth, L] : enumerate(P.Levels))
    if (!L.isTile() && !L.isInRegisters())
      Loops.push_back(Depth);
  std::vector<std::vector<std::string>> Choices;
  if (Request.Kind == StepKind::Interchange) {
    Loops = to_vector(ArrayRef(Loops).take_back(MaxPermuted));
    while (std::next_permutation(Loops.begin(), Loops.end()))
      Choices.push_back(namesOf(P, Loops));
  } else if (Request.Kind == StepKind::Tile) {
    size_t Count =
        Request.Numbers.empty() ? Loops.size() : std::min(Request.Numbers.size(), Loops.size());
    if (Request.Numbers.empty() || Request.Numbers.size() == Count)
      for (size_t Skipped = 0;
           Skipped < (Request.Numbers.empty() ? std::max<size_t>(Count, 2) - 1 : 1) && Count;
           ++Skipped)
        Choices.push_back(namesOf(P, ArrayRef(Loops).drop_front(Skipped).take_front(Count)));
  } else if (Request.Kind == StepKind::Skew) {
    if (Loops.size() > 1)
      Choices.push_back(namesOf(P, Loops.back()));
  } else {
    // Jamming wants an outer loop; alone, a loop can only be unrolled.
    if (Request.Kind == StepKind::UnrollJam && Loops.size() > 1)
      Loops.pop_back();
    for (unsigned Depth : Loops)
      Choices.push_back(namesOf(P, Depth));
  }
  return Choices;
}

/// The least factor that leaves no dependence running backward along the skewed loop, nor, if
/// the loop has a recurrence, any at distance zero.
static int64_t skewFactor(Plan P, Step S, const StepContext &Context) {
  for (int64_t Factor = 1; Factor <= 8; ++Factor) {
    Plan Trial = P;
    S.Numbers = {Factor};
    if (!applyStep(Trial, S, Context) &&
        !applyStep(Trial, {StepKind::Interchange, {S.Loops.front(), S.Other}, {}, "", S.At},
                   Context) &&
        !checkPlan(Trial.Text, 0, Context))
      return Factor;
  }
  return 1;
}

static std::vector<Step> completions(const Plan &P, const Piece &Through, const Step &Request,
                                     const StepContext &Context) {
  if (Request.Kind == StepKind::Fuse)
    return Request.Loops.empty() ? fusions(P, Request) : std::vector{Request};
  std::vector<Step> Found;
  for (const std::vector<std::string> &Loops : loopChoices(Through, Request)) {
    Step S = Request;
    S.Loops = Loops;
    S.At = Through.Name;
    unsigned Depth = findLevel(Context.N, Through, Loops.front()).value_or(0);
    if ((S.Kind == StepKind::Skew || S.Kind == StepKind::Split) && S.Other.empty())
      S.Other = Through.Levels[Depth ? Depth - 1 : std::min(1U, Through.depth() - 1)].name();
    SmallVector<int64_t, 4> Numbers;
    if (S.Numbers.empty())
      switch (S.Kind) {
      case StepKind::Skew:
        Numbers = {skewFactor(P, S, Context)};
        break;
      case StepKind::Tile:
        Numbers = {32, 16, 64, 128};
        break;
      case StepKind::UnrollJam:
        Numbers = {4, 2, 8};
        break;
      case StepKind::Vectorize:
        Numbers = {Context.Core.lanesOf(widestBytes(Context.N, Through))};
        break;
      default:
        break;
      }
    if (Numbers.empty())
      Found.push_back(S);
    for (int64_t Number : Numbers) {
      S.Numbers.assign(S.Kind == StepKind::Tile ? Loops.size() : 1, Number);
      for (auto [Size, Wanted] : zip(S.Numbers, Context.Opts.TileSizes))
        Size = S.Kind == StepKind::Tile ? Wanted : Size;
      Found.push_back(S);
    }
  }
  return Found;
}

static MaybeRefusal applyChecked(Plan &P, const Step &S, const StepContext &Context) {
  Plan Trial = P;
  MaybeRefusal Reason = applyStep(Trial, S, Context);
  if (!Reason)
    Reason = checkPlan(Trial.Text, 0, Context);
  if (!Reason)
    P = std::move(Trial);
  return Reason;
}

/// Gives each group of references its own buffer, at the outermost loop where that is legal, fits
/// the limits and gains reuse; moved inward for as long as that loses none.
static MaybeRefusal copyArrays(Plan &P, const Step &Request, const StepContext &Context,
                               const CostModel &Costs) {
  MaybeRefusal Reason = Refusal{"NoGain", "no copy would be read often enough to pay for itself"};
  bool IsNamed = !Request.Other.empty(), Copied = false;
  for (const Array &Source : Context.N.Arrays) {
    if (IsNamed && !isCalled(Context.N, Source, Request.Other))
      continue;
    for (const std::vector<const Access *> &Group : findCopyGroups(P.Text, Source))
      for (unsigned Depth = 0; Depth < MaxLevels; ++Depth) {
        std::optional<Step> S =
            placeCopy(P, Source, *Group.front(), Depth, !IsNamed, Context, Costs.sizes());
        if (!S || (!Request.Loops.empty() && S->Loops != Request.Loops))
          continue;
        Plan Trial = P;
        MaybeRefusal Problem = applyChecked(Trial, *S, Context);
        if (Problem && Problem->Kind == StringRef("Dependence")) {
          // References that depend on one another can still share one buffer.
          S->Numbers.clear();
          Problem = applyChecked(Trial, *S, Context) ? Problem : std::nullopt;
        }
        if (Problem) {
          Reason = Problem;
          continue;
        }
        if (IsNamed || Context.Opts.Eager ||
            Costs.cycles(Trial.Text, 0) * 1.05 < Costs.cycles(P.Text, 0)) {
          P = std::move(Trial);
          Copied = true;
        }
        break;
      }
  }
  return Copied ? std::nullopt : Reason;
}

static MaybeRefusal replaceScalars(Plan &P, const StepContext &Context) {
  MaybeRefusal Reason = Refusal{"Shape", "the nest has no innermost loop left to change"};
  bool Replaced = false;
  for (size_t Index = 0; Index < P.Text.size(); ++Index) {
    const Piece &X = P.Text[Index];
    if (X.Shared < X.depth() && X.streamDepth() == X.depth())
      Replaced |= !applyChecked(
          P, {StepKind::ScalarReplace, {X.Levels.back().name()}, {}, "", X.Name}, Context);
  }
  return Replaced ? std::nullopt : Reason;
}

MaybeRefusal forceStep(Plan &P, const Step &Request, const StepContext &Context) {
  CostModel Costs(Context.N, Context.Deps, Context.Core, Context.Opts, typicalSizes(Context.N));
  if (Request.Kind == StepKind::ArrayCopy && (Request.Loops.empty() || Request.Other.empty()))
    return copyArrays(P, Request, Context, Costs);
  if (Request.Kind == StepKind::ScalarReplace && Request.Loops.empty())
    return replaceScalars(P, Context);
  OrRefusal<const Piece *> Through =
      findPiece(P, Context.N,
                ArrayRef(Request.Loops).take_front(Request.Kind == StepKind::Fuse ? 1 : MaxLevels),
                Request.At);
  if (!Through)
    return Through.refusal();

  std::vector<Choice> Candidates;
  MaybeRefusal Reason;
  for (const Step &S : completions(P, **Through, Request, Context)) {
    Plan Trial = P;
    if (MaybeRefusal Problem = applyStep(Trial, S, Context))
      Reason = Reason ? Reason : Problem;
    else if (double Cycles = Costs.cycles(Trial.Text, 0); true)
      Candidates.push_back(
          {std::move(Trial),
           Request.Kind == StepKind::Distribute || Request.Kind == StepKind::Fuse ? 0 : Cycles});
  }
  stable_sort(Candidates, [](const Choice &A, const Choice &B) { return A.Cycles < B.Cycles; });
  bool IsOpenInterchange =
      Request.Kind == StepKind::Interchange && Request.Loops.empty() && !Context.Opts.Eager;
  MaybeRefusal Illegal;
  for (Choice &C : Candidates) {
    if (IsOpenInterchange && C.Cycles >= Costs.cycles(P.Text, 0))
      return Illegal ? Illegal : Refusal{"NoGain", "the loops are already in the best order"};
    MaybeRefusal Problem = checkPlan(C.Candidate.Text, 0, Context);
    if (!Problem) {
      P = std::move(C.Candidate);
      return std::nullopt;
    }
    Illegal = Illegal ? Illegal : Problem;
  }
  return Illegal  ? Illegal
         : Reason ? Reason
                  : Refusal{"Shape", "the nest has too few loops for this step"};
}

} // namespace weft
