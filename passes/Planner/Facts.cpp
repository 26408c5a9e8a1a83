// Summaries of a loop that steer the search. They only pick candidates; checkPlan judges them.
#include "Search.h"
#include "weft/Transform/ArrayCopy.h"

using namespace llvm;

namespace weft {

BandFacts findBandFacts(Pieces Text, unsigned Depth, ArrayRef<Link> Links) {
  unsigned End = sharedDepth(Text);
  BandFacts Facts(End);
  for (const Link &L : Links) {
    SmallVector<unsigned, MaxDepth> Moving;
    for (unsigned D = Depth; D < End; ++D) {
      bool Backward = !isEmpty(pairsAtDistance(Text, L, D, std::nullopt, -1));
      Facts[D].RunsBackward |= Backward && !L.Source->IsReduction;
      if (Backward || !isEmpty(pairsAtDistance(Text, L, D, 1, std::nullopt))) {
        Facts[D].Carries = true;
        Moving.push_back(D);
      }
    }
    if (L.From < L.To || (L.From == L.To && L.Source->Kind == DependenceKind::Anti))
      continue;
    for (unsigned D : Moving) {
      Link Alone = L;
      for (unsigned Other : Moving)
        if (Other != D && !Facts[D].RecursInOrder)
          Alone.Pairs = pairsAtDistance(Text, Alone, Other, 0, 0);
      if (Facts[D].RecursInOrder || isEmpty(Alone.Pairs))
        continue;
      Facts[D].Recurs = true;
      Facts[D].RecursInOrder = !L.Source->IsReduction;
    }
  }
  return Facts;
}

/// Whether \p S only takes a total, in any order, of a sweep that another statement makes.
static bool isResidual(const Statement &S, Pieces Text) {
  auto MovesInside = [](const Statement &X, unsigned Loop) {
    return subscriptStep(*X.Write, Linear::counter(X.depth() - Loop).Coef) != Point{};
  };
  return S.Reduction && S.depth() >= 2 && !MovesInside(S, 1) && !MovesInside(S, 2) &&
         any_of(Text, [&](const Piece &P) {
           const Statement &Other = *P.Source;
           return Other.Loops == S.Loops && !Other.Write->Target->IsVariable &&
                  MovesInside(Other, 1) && MovesInside(Other, 2);
         });
}

Movement movementAlong(const Nest &N, Pieces Text, unsigned Depth) {
  Movement Result;
  for (const Piece &P : Text) {
    std::optional<Frame> F = Frame::of(P);
    if (!F || P.Source->depth() < deepestOf(Text).Source->depth())
      continue;
    for (const Access *A : P.Source->accesses()) {
      Point Step = subscriptStep(*A, F->Steps[Depth]);
      bool Stays = A->isAffine() && Step == Point{};
      bool IsUnit =
          A->isAffine() && std::abs(Location::of(P, *A).distance(N, Step).value_or(0)) == 1;
      Result.WriteStays |= Stays && A->IsWrite && !isResidual(*P.Source, Text);
      Result.VariableStays |= Stays && A->Target->isScalar() && A->Target->rank() > 0;
      if (A->Target->isScalar())
        continue;
      Result.SomeStays |= Stays && A->Target->rank() > 0;
      Result.AllStay &= Stays;
      Result.WriteMoves |= !Stays && A->IsWrite;
      Result.SomeIsUnit |= IsUnit;
      Result.SomeIsStrided |= !Stays && !IsUnit;
      for (const Access *Other : P.Source->Reads)
        for (unsigned D = 0;
             D < A->Subscripts.size() && Other->Target == A->Target && Other->isAffine(); ++D)
          Result.HasNeighbours |= Step[D] != 0 &&
                                  Other->Subscripts[D].Row.Coef == A->Subscripts[D].Row.Coef &&
                                  Other->Subscripts[D].Row.Const != A->Subscripts[D].Row.Const;
    }
  }
  return Result;
}

double strideRank(const Piece &P, unsigned Depth) {
  std::optional<Frame> F = Frame::of(P);
  double Rank = 0;
  bool Moves = false;
  for (const Access *A : P.Source->accesses())
    for (auto [D, S] : enumerate(A->Subscripts))
      if (F && !A->Target->isScalar() && S.Row.along(F->Steps[Depth]) != 0) {
        Rank += double(A->Target->rank() - D);
        Moves = true;
      }
  // A time loop stays outermost.
  return Moves ? Rank : INFINITY;
}

std::vector<std::string> namesOf(const Piece &P, ArrayRef<unsigned> Depths) {
  std::vector<std::string> Names;
  for (unsigned Depth : Depths)
    Names.push_back(P.Levels[Depth].name());
  return Names;
}

std::optional<Step> placeCopy(const Plan &P, const Array &Source, const Access &Member,
                              unsigned Depth, bool NeedsReuse, const StepContext &Context,
                              const Sizes &Assumed) {
  const Piece &User =
      *find_if(P.Text, [&](const Piece &X) { return is_contained(X.Source->accesses(), &Member); });
  std::optional<Frame> F = Frame::of(User);
  if (!F)
    return std::nullopt;
  auto Copied = [&](unsigned At) {
    Window W(User, *F, Assumed, At);
    return W.repeats() * cellsIn(W, Member);
  };
  for (; Depth < User.depth() && Depth <= User.streamDepth(); ++Depth) {
    Window W(User, *F, Assumed, Depth);
    size_t Dimensions =
        count_if(Member.Subscripts, [&](const Subscript &S) { return W.span(S.Row) > 1; });
    bool IsBounded =
        all_of(Member.Subscripts, [&](const Subscript &S) { return W.isBounded(S.Row); });
    // A size that is only assumed needs room to be wrong.
    double Bytes = cellsIn(W, Member) *
                   double(std::max<int64_t>(4, Context.N.bytesOf(Member.Type))) *
                   (IsBounded ? 1 : 8);
    bool IsLast = Depth == std::min(User.streamDepth(), User.depth() - 1);
    bool LosesReuse = Copied(Depth + 1) > 1.3 * Copied(Depth) && Depth != User.streamDepth();
    if (Bytes > Context.Opts.CopyMaxBytes || Dimensions > Context.Opts.CopyMaxDimensions ||
        !(LosesReuse || (IsLast && !NeedsReuse)))
      continue;
    Plan Scratch = P;
    auto Groups = findCopyGroups(
        loopAround(Scratch, Scratch.Text[&User - P.Text.data()], Depth).Text, Source);
    auto Group = find_if(Groups, [&](const auto &G) { return is_contained(G, &Member); });
    if (Group != Groups.end())
      return Step{StepKind::ArrayCopy,
                  {User.Levels[Depth].name()},
                  {Group - Groups.begin()},
                  "A" + std::to_string(Source.Id),
                  User.Name};
  }
  return std::nullopt;
}

} // namespace weft
