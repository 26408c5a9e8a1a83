#include "Agenda.h"
#include "weft/Model/Regions.h"
#include "weft/Support/Options.h"

using namespace llvm;

namespace weft {

Agenda::Agenda(Function &F, FunctionAnalysisManager &Analyses, ArrayRef<Step> Steps,
               const Annotation &Wishes)
    : F(F), Analyses(Analyses), Steps(Steps.empty() ? ArrayRef(Wishes.Steps) : Steps),
      Wishes(Wishes), IsPlanner(Steps.empty()),
      Facts(&Analyses.getResult<NestAnalysis>(F).facts()) {
  for (std::vector<Loop *> Stack{nullptr}; !Stack.empty();) {
    Loop *L = Stack.back();
    Stack.pop_back();
    if (L)
      Numbers.try_emplace(L->getHeader(), Numbers.size());
    std::vector<Loop *> Inner = Facts->loopsIn(L);
    append_range(Stack, reverse(Inner));
  }
  for (const Loop *L : findColdCopies(*Facts))
    Settled.insert(L->getHeader());
}

/// Whether an earlier pass or a `nest=` has made \p L the start of a nest of its own.
bool Agenda::isClaimed(const Loop &L) const {
  return findMark(L) ||
         any_of(Steps, [&](const Step &S) { return !S.Nest.empty() && S.Nest[0] == numberOf(L); });
}

Task Agenda::taskFor(Loop &L) const {
  Task T{&L, &L, {numberOf(L)}, {}, findMark(L).value_or(Mark()), IsPlanner};
  for (const Step &S : Steps)
    if (S.Nest.empty() || S.Nest.front() == numberOf(L))
      T.Requests.push_back(S);
  // A plan in an annotation is met once, however often the planner runs.
  if (IsPlanner && T.Earlier.Generated)
    T.Requests.clear();
  T.Veto = checkPermission(L, Wishes, !T.isPlanned());
  return T;
}

/// The loops after T.First that are worth trying as one nest with it.
std::vector<Loop *> Agenda::findPartners(const Task &T) const {
  bool Fuses = any_of(T.Requests, [](const Step &S) { return S.Kind == StepKind::Fuse; });
  if (T.Veto || !(T.isPlanned() || Fuses))
    return {};
  std::vector<Loop *> Run = findSuccessors(*T.First, *Facts, MaxFusedLoops);
  Run.erase(find_if(Run,
                    [&](const Loop *Next) {
                      return checkPermission(*Next, Wishes, Fuses) ||
                             any_of(Next->getLoopsInPreorder(),
                                    [&](const Loop *Inner) { return isClaimed(*Inner); });
                    }),
            Run.end());
  if (T.isPlanned())
    Run.resize(countWorthFusing(*T.First, Run));
  return Run;
}

Outcome Agenda::submit(Task T, Loop &Last) {
  T.Last = &Last;
  if (&Last != T.First)
    T.Nest.push_back(numberOf(Last));
  else if (Last.isOutermost() && Facts->Loops.getTopLevelLoops().size() == 1)
    T.Nest.clear();
  SmallVector<const BasicBlock *> Headers{T.First->getHeader()};
  for (const Loop *Next : findSuccessors(*T.First, *Facts, MaxFusedLoops))
    if (numberOf(*Next) <= numberOf(Last))
      Headers.push_back(Next->getHeader());
  Outcome Result = Process(T);
  // The planner gets a second try at each loop alone; a request has had its answer.
  if (Result == Outcome::Transformed || (Result == Outcome::Kept && !T.isPlanned()))
    Settled.insert(Headers.begin(), Headers.end());
  if (Result == Outcome::Transformed)
    Facts = &Analyses.getResult<NestAnalysis>(F).facts();
  return Result;
}

void Agenda::visit(Loop &L) {
  Task T = taskFor(L);
  if (Settled.contains(L.getHeader()) || (findMark(L) && !T.Earlier.Generated))
    return;
  bool HoldsClaim = any_of(L.getLoopsInPreorder(), [&](Loop *X) { return isClaimed(*X); });
  if ((HoldsClaim && !isClaimed(L)) || (T.Requests.empty() && !IsPlanner))
    return visitLoopsIn(&L);
  // A single loop has no order to change, but a user may still strip-mine or unroll it,
  // and threads may share it.
  if (L.isInnermost() && T.isPlanned() && !Options::fromCommandLine().Parallel)
    return;

  // A mark or a `nest=` says where the nest ends.
  auto Named = find_if(T.Requests, [](const Step &S) { return !S.Nest.empty(); });
  if (T.Earlier.Loops > 1 || Named != T.Requests.end()) {
    Loop *Last = &L;
    for (auto [Index, Next] : enumerate(findSuccessors(L, *Facts, MaxFusedLoops)))
      if (T.Earlier.Generated ? Index + 2 == T.Earlier.Loops
                              : numberOf(*Next) == Named->Nest.back())
        Last = Next;
    if (Last == &L && (T.Earlier.Loops > 1 || Named->Nest.back() != numberOf(L)))
      T.Veto = {"Shape", "the last loop of the nest does not follow its first"};
    submit(T, *Last);
    return;
  }

  std::vector<Loop *> Partners = T.Earlier.Generated ? std::vector<Loop *>() : findPartners(T);
  Task Trial = T;
  Trial.IsTrial = true;
  for (Loop *Last : reverse(Partners)) {
    Outcome Result = submit(Trial, *Last);
    if (Result == Outcome::Transformed || (Result == Outcome::Kept && !T.isPlanned()))
      return;
    // The planner's time is bounded: it tries all the partners, or none.
    if (T.isPlanned())
      break;
  }
  if (submit(T, L) == Outcome::NotModelled && !T.Earlier.Generated)
    visitLoopsIn(&L);
}

void Agenda::visitLoopsIn(const Loop *Parent) {
  auto Headers = map_to_vector(Facts->loopsIn(Parent), [](Loop *L) { return L->getHeader(); });
  for (BasicBlock *Header : Headers) {
    fuseChangedNests(loopAt(Header));
    visit(loopAt(Header));
  }
}

void Agenda::run(function_ref<Outcome(const Task &)> Do) {
  Process = Do;
  visitLoopsIn(nullptr);
}

} // namespace weft
