// Fusing nests that earlier passes have changed.
//
// Their versions stand between them, so those are withdrawn, and their plans go on as one plan of
// the joined nest. A nest that is not joined gets its version back.
#include "Agenda.h"
#include "weft/Model/Regions.h"

using namespace llvm;

namespace weft {

/// One nest, by the headers of its outermost loops.
struct Agenda::Neighbour {
  SmallVector<const BasicBlock *, 2> Headers;
  Mark Earlier;
};

/// The nest that starts at \p L, and those after it that the request may reach.
std::vector<Agenda::Neighbour> Agenda::findNeighbours(Loop &L) const {
  std::vector<Loop *> Run = findSuccessors(L, *Facts, MaxFusedLoops);
  Run.insert(Run.begin(), &L);
  ArrayRef<int64_t> Named = Steps.front().Nest;
  std::vector<Neighbour> Found;
  for (ArrayRef<Loop *> Rest = Run; !Rest.empty();) {
    std::optional<Mark> Earlier = findMark(*Rest.front());
    size_t Size = Earlier ? Earlier->Loops : 1;
    if (Size == 0 || Size > Rest.size() || checkPermission(*Rest.front(), Wishes, true) ||
        (!Named.empty() && numberOf(*Rest[Size - 1]) > Named.back()) ||
        any_of(drop_begin(Rest.front()->getLoopsInPreorder()),
               [](const Loop *Inner) { return findMark(*Inner).has_value(); }))
      break;
    Found.push_back({{}, Earlier.value_or(Mark())});
    for (const Loop *Member : Rest.take_front(Size))
      Found.back().Headers.push_back(Member->getHeader());
    Rest = Rest.drop_front(Size);
  }
  return Found;
}

/// \p Steps, which are numbered for \p Part, with the numbers of \p Whole.
static std::vector<Step> renumbered(std::vector<Step> Steps, const Nest &Part, const Nest &Whole) {
  const Loop *First = Part.Where.Loops.front();
  auto FirstLoop = [&](const Nest &N) {
    return find_if(N.Loops, [&](const NestLoop &L) { return L.Source == First; }) - N.Loops.begin();
  };
  auto FirstStatement = [&](const Nest &N) {
    auto IsInside = [&](const Statement &S) { return S.depth() && S.Loops[0]->Source == First; };
    return find_if(N.Statements, IsInside) - N.Statements.begin();
  };
  auto SameArray = [&](const Array &Own) {
    auto IsSame = [&](const Array &A) {
      return Own.Instructions.empty() ? A.Source == Own.Source
                                      : is_contained(A.Instructions, Own.Instructions.front());
    };
    return find_if(Whole.Arrays, IsSame) - Whole.Arrays.begin();
  };
  auto Renumber = [&](std::string &Name) {
    StringRef Suffix = StringRef(Name).substr(1);
    int64_t Number = 0;
    if (Suffix.consumeInteger(10, Number))
      return;
    if (Name[0] == 'L')
      Number += FirstLoop(Whole) - FirstLoop(Part);
    else if (Name[0] == 'S')
      Number += FirstStatement(Whole) - FirstStatement(Part);
    else if (size_t(Number) < Part.Arrays.size())
      Number = SameArray(Part.Arrays[Number]);
    Name = Name[0] + itostr(Number) + Suffix.str();
  };
  for (Step &S : Steps) {
    for_each(S.Loops, Renumber);
    Renumber(S.Other);
    Renumber(S.At);
  }
  return Steps;
}

void Agenda::fuseChangedNests(Loop &L) {
  if (IsPlanner || Steps.front().Kind != StepKind::Fuse || Settled.contains(L.getHeader()) ||
      taskFor(L).Requests.empty())
    return;
  std::vector<Neighbour> Nests = findNeighbours(L);
  if (Nests.size() < 2 || none_of(Nests, [](const Neighbour &X) { return X.Earlier.Generated; }))
    return;
  for (const Neighbour &X : Nests)
    for (const BasicBlock *Header : ArrayRef(X.Headers).take_front(X.Earlier.Loops))
      clearMark(loopAt(Header));
  for (const Neighbour &X : Nests)
    if (X.Earlier.Generated)
      withdrawVersion(*X.Earlier.Generated, Analyses);
  HasChanged = true;
  Analyses.invalidate(F, PreservedAnalyses::none());
  Facts = &Analyses.getResult<NestAnalysis>(F).facts();

  auto ModelOf = [&](const Neighbour &First, const Neighbour &Last) {
    return Analyses.getResult<NestAnalysis>(F).nestOf(loopAt(First.Headers.front()),
                                                      loopAt(Last.Headers.back()));
  };
  ArrayRef<Neighbour> Apart = Nests;
  for (ArrayRef<Neighbour> Joined = Nests; Joined.size() > 1; Joined = Joined.drop_back()) {
    OrRefusal<Nest *> Whole = ModelOf(Joined.front(), Joined.back());
    if (!Whole ||
        any_of(Joined, [&](const Neighbour &X) { return X.Earlier.Generated && !ModelOf(X, X); }))
      continue;
    Task Trial = taskFor(loopAt(Joined.front().Headers.front()));
    Trial.IsTrial = true;
    for (const Neighbour &X : Joined)
      if (X.Earlier.Generated)
        append_range(Trial.Earlier.Steps, renumbered(X.Earlier.Steps, **ModelOf(X, X), **Whole));
    stable_sort(Trial.Earlier.Steps,
                [](const Step &A, const Step &B) { return phaseOf(A.Kind) < phaseOf(B.Kind); });
    Outcome Result = submit(Trial, loopAt(Joined.back().Headers.back()));
    if (Result == Outcome::Transformed)
      Apart = Apart.drop_front(Joined.size());
    if (Result != Outcome::NotModelled)
      break;
  }

  // Getting its version back is not a nest's answer to the request.
  auto Answered = Settled;
  for (const Neighbour &X : Apart)
    if (X.Earlier.Generated) {
      Task Again = taskFor(loopAt(X.Headers.front()));
      Again.Requests = X.Earlier.Steps;
      submit(Again, loopAt(X.Headers.back()));
    }
  Settled = std::move(Answered);
}

} // namespace weft
