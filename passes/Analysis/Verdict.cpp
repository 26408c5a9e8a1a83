// Decides whether a loop is parallel. Each dependence that it carries must belong to a reduction,
// to an array that could be private, or to an overlap that the verdict then rules out.
#include "Reporting.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace weft {
namespace {

class Judge {
public:
  Judge(NestReport &Report, const Nest &N, const Dependences &Deps, const NestLoop &L,
        const ReportContext &Context)
      : Report(Report), Verdict(Report.Loops[L.Id]), N(N), Deps(Deps), L(L), Context(Context) {}
  void run();

private:
  bool isInside(const Statement &S) const { return is_contained(S.Loops, &L); }
  std::optional<Accumulation> findUpdate(const Access &Read) const;
  std::optional<Accumulation> findArrayReduction(const Array &A) const;
  bool isScratch(const Array &A) const;
  /// Records what lets the loop ignore \p D, if anything does.
  bool excuse(const ReportedDependence &D);
  bool excuseReduction(const std::optional<Accumulation> &Found, const std::string &Name,
                       bool IsArray);
  void addPrivateVariables();

  NestReport &Report;
  LoopVerdict &Verdict;
  const Nest &N;
  const Dependences &Deps;
  const NestLoop &L;
  const ReportContext &Context;
  /// The arrays that have been looked at.
  DenseMap<const Array *, bool> Excused;
  std::set<std::string> OrderedReductions;
};

} // namespace

template <typename T> static void addOnce(std::vector<T> &List, const T &Item) {
  if (!is_contained(List, Item))
    List.push_back(Item);
}

/// The update, if any, that takes the value of \p Read and stores the result in its cell.
std::optional<Accumulation> Judge::findUpdate(const Access &Read) const {
  const Instruction *Start = dyn_cast<LoadInst>(Read.Source);
  // The model reads a cell where LICM has left a phi and the store of its next value.
  const auto *Store = dyn_cast<StoreInst>(Read.Source);
  if (const Loop *Around = Store ? Context.Facts.Loops.getLoopFor(Store->getParent()) : nullptr)
    for (const PHINode &Phi : Around->getHeader()->phis())
      if (is_contained(Phi.incoming_values(), Store->getValueOperand()))
        Start = &Phi;
  std::optional<Accumulation> Found =
      Start ? findAccumulation(*Start, *L.Source, Context) : std::nullopt;
  if (!Found || Found->Stores.size() != 1 ||
      (Store ? Found->Stores.front() != Store : !haveSameCell(*Start, *Found->Stores.front())))
    return std::nullopt;
  return Found;
}

/// Succeeds if all the loop's accesses to \p A are updates of one kind.
std::optional<Accumulation> Judge::findArrayReduction(const Array &A) const {
  SmallVector<const Access *> Uses;
  for (const Statement &S : N.Statements)
    if (const Access *X = S.accesses().front(); X->Target == &A && isInside(S))
      Uses.push_back(X);
  std::optional<Accumulation> All;
  for (const Access *Read : make_filter_range(Uses, [](const Access *X) { return !X->IsWrite; })) {
    std::optional<Accumulation> Update = findUpdate(*Read);
    if (!Update || (All && StringRef(All->Operator) != Update->Operator))
      return std::nullopt;
    if (All) {
      Update->IsOrdered |= All->IsOrdered;
      Update->Stores.append(All->Stores);
    }
    All = Update;
  }
  bool AreAllUpdates = All && all_of(Uses, [&](const Access *X) {
                         return !X->IsWrite || is_contained(All->Stores, X->Source);
                       });
  return AreAllUpdates ? All : std::nullopt;
}

/// Whether every iteration writes the same cells of \p A, and reads only what it has written.
bool Judge::isScratch(const Array &A) const {
  if (Context.Opts.LastTest != DependenceTest::Isl || !A.ElementType)
    return false;
  isl::map Written; // { [iteration of L and the loops around it] -> [cell] }
  bool IsRead = false;
  for (const Statement &S : N.Statements) {
    const Access &X = *S.accesses().front();
    if (X.Target != &A || !isInside(S))
      continue;
    if (!X.IsExact || (X.IsWrite && X.IsConditional))
      return false;
    if (X.IsWrite) {
      isl::map Cells = X.Relation.project_out(isl::dim::in, L.Depth + 1, S.depth() - L.Depth - 1);
      Written = Written.is_null() ? Cells : Written.unite(Cells);
      continue;
    }
    IsRead = true;
    isl::set Exposed = X.Relation.domain();
    for (const Dependence &D : Deps.all())
      if (D.To == &S && D.Kind == DependenceKind::Flow && D.Depth > L.Depth)
        Exposed = Exposed.subtract(D.Pairs.range());
    if (!isEmpty(Exposed))
      return false;
  }
  if (!IsRead || Written.is_null())
    return false;
  isl::map EverWritten = isl::manage(isl_map_eliminate(Written.copy(), isl_dim_in, L.Depth, 1));
  return isEmpty(EverWritten.intersect_domain(Written.domain()).subtract(Written));
}

bool Judge::excuseReduction(const std::optional<Accumulation> &Found, const std::string &Name,
                            bool IsArray) {
  if (Found && Found->IsOrdered)
    OrderedReductions.insert(Name);
  if (!Found || Found->IsOrdered)
    return false;
  addOnce(Verdict.Reductions, {Name, Found->Operator, IsArray});
  return true;
}

bool Judge::excuse(const ReportedDependence &D) {
  const ReportedAccess &From = Report.Accesses[D.From], &To = Report.Accesses[D.To];
  switch (D.Basis) {
  case ReportedDependence::Unknown:
    return false;
  case ReportedDependence::Overlap:
    addOnce<std::pair<std::string, std::string>>(Verdict.Apart, std::minmax(From.Name, To.Name));
    return true;
  case ReportedDependence::Variable: {
    std::optional<Accumulation> Found = findAccumulation(*To.Source, *L.Source, Context);
    return (!Found || Found->Stores.empty()) && excuseReduction(Found, To.Name, false);
  }
  case ReportedDependence::Subscripts:
    break;
  }
  const Array &A = *N.Statements[D.From].accesses().front()->Target;
  // Two parts of one object: neither can be private or reduced alone.
  if (&A != N.Statements[D.To].accesses().front()->Target)
    return false;
  auto [Entry, IsNew] = Excused.try_emplace(&A, false);
  if (!IsNew || !L.Source)
    return Entry->second;
  if (!isScratch(A))
    return Entry->second = excuseReduction(findArrayReduction(A), From.Name, true);
  addOnce(isa_and_nonnull<AllocaInst>(basePointerOf(N, A)) &&
                  all_of(basePointerOf(N, A)->users(),
                         [&](const User *U) {
                           return L.Source->contains(cast<Instruction>(U)) ||
                                  cast<Instruction>(U)->isLifetimeStartOrEnd();
                         })
              ? Verdict.Privates
              : Verdict.LastPrivates,
          From.Name);
  return Entry->second = true;
}

/// SSA form has already made them private, so only debug records tell which variables the loop
/// assigns although they are declared before it.
void Judge::addPrivateVariables() {
  const Loop &Source = *L.Source;
  const DILocation *Start = Source.getStartLoc();
  if (!Start)
    return;
  auto IsUsedAfter = [&](const Value *V) {
    return isa_and_nonnull<Instruction>(V) && Source.contains(cast<Instruction>(V)) &&
           any_of(V->users(),
                  [&](const User *U) { return !Source.contains(cast<Instruction>(U)); });
  };
  auto IsCarried = [&](const Value *V) {
    const auto *Phi = dyn_cast_or_null<PHINode>(V);
    return Phi && Phi->getParent() == Source.getHeader() && isReadIn(*Phi, Source);
  };
  struct Uses {
    bool IsCarried = false, IsLive = false;
  };
  MapVector<const DILocalVariable *, Uses> Assigned;
  for (const BasicBlock *Block : Source.blocks())
    for (const Instruction &I : *Block)
      for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
        const DILocalVariable *Variable = Record.getVariable();
        if (Record.getDebugLoc().getInlinedAt() != Start->getInlinedAt() ||
            Variable->isArtificial() || Record.isKillLocation() ||
            Record.getType() == DbgVariableRecord::LocationType::Declare)
          continue;
        // Scopes have columns, which variables lack: one that starts in the loop is inside it.
        const auto *Scope = dyn_cast<DILexicalBlock>(Variable->getScope());
        if (Scope && std::pair(Scope->getLine(), Scope->getColumn()) >=
                         std::pair(Start->getLine(), Start->getColumn()))
          continue;
        Assigned[Variable].IsCarried |= any_of(Record.location_ops(), IsCarried);
        Assigned[Variable].IsLive |= any_of(Record.location_ops(), IsUsedAfter);
      }
  for (auto [Variable, Use] : Assigned)
    if (StringRef Name = Variable->getName();
        Name != Verdict.Name &&
        none_of(Verdict.Reductions, [&](const NamedReduction &R) { return R.Name == Name; }))
      addOnce(Use.IsCarried ? Verdict.Inductions
              : Use.IsLive  ? Verdict.LastPrivates
                            : Verdict.Privates,
              Name.str());
}

void Judge::run() {
  // The most convincing blocker is a precise flow dependence.
  auto Rank = [](const ReportedDependence &D) {
    return std::pair(D.IsPrecise, D.Kind == DependenceKind::Flow);
  };
  std::optional<unsigned> Blocker;
  for (auto [Index, D] : enumerate(Report.Dependences))
    if (D.Kind != DependenceKind::Input && D.mayBeCarriedBy(L.Id) && !excuse(D) &&
        (!Blocker || Rank(D) > Rank(Report.Dependences[*Blocker])))
      Blocker = Index;
  if (Blocker) {
    Verdict = {LoopVerdict::Serial, Verdict.Name, Verdict.Source, Verdict.Where, Verdict.Depth};
    Verdict.Blocker = Blocker;
    Verdict.NeedsReassociation =
        OrderedReductions.contains(Report.Accesses[Report.Dependences[*Blocker].To].Name);
    return;
  }
  Verdict.Kind = LoopVerdict::Parallel;
  if (L.Source)
    addPrivateVariables();
}

void judgeLoop(NestReport &Report, const Nest &N, const Dependences &Deps, const NestLoop &L,
               const ReportContext &Context) {
  Judge(Report, N, Deps, L, Context).run();
}

} // namespace weft
