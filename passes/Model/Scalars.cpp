// Gives each value that crosses an iteration a cell.
//
// LICM and GVN keep `c[i][j]` or `a[j - 1]` in a phi. Where memory provably still holds such a
// value, it becomes a load of that cell again. Any other becomes a private variable.
#include "Integers.h"
#include "Stages.h"

using namespace llvm;

namespace weft {
namespace {

class ScalarResolver {
public:
  ScalarResolver(Nest &N, Trace &T) : N(N), T(T) {}
  void run();

private:
  using RefList = SmallVector<const Ref *, 2>;
  /// The accesses that leave \p Value in a cell that still holds it at \p To.
  RefList homesAt(const Expr *Value, Place To);
  void findHome(const Expr *Value);
  const Ref *findCarriedHome(const PendingValue &Phi);
  const Ref *findUpdatedHome(const Expr *Phi);
  const Ref *findExitHome(const PendingValue &Exit);
  const Ref *findMergeHome(const PendingValue &Merge);
  Ref &copyOf(const Ref &Home, std::vector<Subscript> Subscripts, Place Where);

  void resolve(const Expr *Root);
  void store(Array &Variable, Place Where, const Expr *Value);
  Array &variableOfCarried(const Expr *Phi);
  Array &variableOfExit(const PendingValue &Exit);
  Array *variableOfMerge(const PendingValue &Merge);

  Nest &N;
  Trace &T;
  SmallPtrSet<const Expr *, 16> Searched, Resolved;
  DenseMap<const Expr *, Array *> Variables;
  /// The store that starts each carried variable, until a merge takes the variable over.
  DenseMap<const Array *, Ref *> FirstStores;
};

} // namespace

static std::optional<std::vector<Subscript>> substituted(const Nest &N, const Ref &R,
                                                         SymbolId Counter, const Poly &Value) {
  std::vector<Subscript> Result;
  for (const Subscript &S : R.Subscripts) {
    Poly Moved = S.poly().substitute(Counter, Value);
    if (Moved.mentions([&](SymbolId Id) { return N.Symbols[Id].Kind == Symbol::Derived; }))
      return std::nullopt;
    Result.push_back(Subscript::of(Moved));
  }
  return Result;
}

static bool areEqualIn(ArrayRef<Subscript> A, ArrayRef<Subscript> B, const isl::set &Domain) {
  return all_of(zip(A, B), [&](const auto &Pair) {
    return areEqualIn(std::get<0>(Pair).poly(), std::get<1>(Pair).poly(), Domain);
  });
}

static bool isInvariantIn(const Ref &R, const TraceLoop &Loop) {
  return all_of(R.Subscripts,
                [&](const Subscript &S) { return S.Row.Coef[Loop.Model->Depth] == 0; });
}

Ref &ScalarResolver::copyOf(const Ref &Home, std::vector<Subscript> Subscripts, Place Where) {
  Ref &Copy = T.addRef(N, *Home.Target, std::move(Subscripts), Home.Type, Where);
  Copy.Source = Home.Source;
  return Copy;
}

ScalarResolver::RefList ScalarResolver::homesAt(const Expr *Value, Place To) {
  findHome(Value);
  RefList Valid;
  for (const Ref *Home : RefList(T.Homes.lookup(Value)))
    if (Home->IsAffine && Home->Target->ElementType && Home->Where.At < To.At &&
        Home->Where.Block->dominates(To.Block) && !T.isDisturbed(*Home, To))
      Valid.push_back(Home);
  return Valid;
}

const Ref *ScalarResolver::findCarriedHome(const PendingValue &Phi) {
  const TraceLoop &Loop = *Phi.Loop;
  if (Loop.Phases.size() != 1)
    return nullptr;
  SymbolId Counter = Loop.Model->Depth;
  Place Bottom = Loop.Phases.front().Bottom, Entry{Loop.Before.Block, Phi.Where.At};
  for (const Ref *Home : homesAt(Phi.Values[1], Bottom)) {
    if (Home->Where.Block->Loop != &Loop)
      continue;
    auto Previous = substituted(N, *Home, Counter, Poly::symbol(Counter) - 1);
    auto First = substituted(N, *Home, Counter, Loop.Start - 1);
    for (const Ref *Initial : homesAt(Phi.Values[0], Entry))
      if (Initial->Target == Home->Target && First &&
          areEqualIn(*First, Initial->Subscripts, Loop.Before.Block->Domain))
        return &copyOf(*Home, *Previous, Phi.Where);

    // The first iteration overwrites the cell unread, so the initial value can be put there.
    if (!Home->Stored || !isInvariantIn(*Home, Loop) || !Loop.ExitsAtLatch)
      continue;
    Ref AtTop = *Home;
    AtTop.Where = {Phi.Where.Block, Phi.Where.At - 1};
    if (T.isDisturbed(AtTop, Home->Where, /*OrRead=*/true))
      continue;
    copyOf(*Home, Home->Subscripts, T.justAfter(Loop.Before)).Stored = Phi.Values[0];
    return &copyOf(*Home, Home->Subscripts, Phi.Where);
  }
  return nullptr;
}

/// In `if (x < c[i]) c[i] = x`, the phi changes just on the paths that store to its cell.
const Ref *ScalarResolver::findUpdatedHome(const Expr *Phi) {
  const PendingValue &P = T.Pending[Phi->Tag];
  if (P.Loop->Phases.size() != 1 || P.Values[1]->Kind != Expr::Pending)
    return nullptr;
  PendingValue &Next = T.Pending[P.Values[1]->Tag];
  if (Next.Kind != PendingValue::Merge || !P.Where.Block->dominates(Next.Where.Block))
    return nullptr;
  for (const Ref *Cell : homesAt(P.Values[0], {P.Loop->Before.Block, P.Where.At})) {
    RefList Updates;
    auto KeepsCell = [&](const Expr *Value, const TraceEdge &Edge) {
      for (const Ref *Home : T.Homes.lookup(Value))
        if (Home->Stored && Home->IsAffine && Home->namesSameCell(*Cell) &&
            Home->Where.Block == Edge.From && !Edge.Condition) {
          Updates.push_back(Home);
          return true;
        }
      return Value == Phi;
    };
    if (!all_of_zip(Next.Values, Next.Edges, KeepsCell) ||
        T.isDisturbed(*Cell, P.Where, /*OrRead=*/false, Updates))
      continue;
    T.Homes[P.Values[1]].push_back(Next.Read = &copyOf(*Cell, Cell->Subscripts, Next.Where));
    return &copyOf(*Cell, Cell->Subscripts, P.Where);
  }
  return nullptr;
}

const Ref *ScalarResolver::findExitHome(const PendingValue &Exit) {
  const TraceLoop &Loop = *Exit.Loop;
  if (Loop.Phases.size() == 1)
    for (const Ref *Home : homesAt(Exit.Values[0], Loop.Phases.front().Exit))
      if (isInvariantIn(*Home, Loop) && Home->Where.Block->Loop == &Loop)
        return &copyOf(*Home, Home->Subscripts, Exit.Where);
  return nullptr;
}

const Ref *ScalarResolver::findMergeHome(const PendingValue &Merge) {
  SmallVector<RefList> Homes;
  for (auto [Value, Edge] : zip(Merge.Values, Merge.Edges)) {
    if (findHome(Value); !T.Homes.contains(Value))
      return nullptr;
    Homes.push_back(homesAt(Value, {T.subset(Edge.From, Edge.Domain), Merge.Where.At}));
  }
  // A path that only j = 0 takes may call the cell `a[i][0]`.
  auto HoldsValue = [&](const Ref *Cell) {
    return all_of(zip(Homes, Merge.Edges), [&](const auto &Path) {
      return any_of(std::get<0>(Path), [&](const Ref *Own) {
        return Own->Target == Cell->Target &&
               areEqualIn(Own->Subscripts, Cell->Subscripts, std::get<1>(Path).Domain);
      });
    });
  };
  for (const RefList &Candidates : Homes)
    if (const auto *Cell = find_if(Candidates, HoldsValue); Cell != Candidates.end())
      return &copyOf(**Cell, (*Cell)->Subscripts, Merge.Where);
  return nullptr;
}

void ScalarResolver::findHome(const Expr *Value) {
  if (Value->Kind != Expr::Pending || !Searched.insert(Value).second)
    return;
  PendingValue &P = T.Pending[Value->Tag];
  const Ref *Home = P.Kind == PendingValue::Carried ? findCarriedHome(P)
                    : P.Kind == PendingValue::Exit  ? findExitHome(P)
                    : P.Kind == PendingValue::Merge ? findMergeHome(P)
                                                    : nullptr;
  if (!Home && P.Kind == PendingValue::Carried)
    Home = findUpdatedHome(Value);
  if (Home)
    T.Homes[Value].push_back(P.Read = Home);
}

void ScalarResolver::store(Array &Variable, Place Where, const Expr *Value) {
  T.addVariableRef(N, Variable, Where, Value);
}

Array &ScalarResolver::variableOfCarried(const Expr *Phi) {
  const PendingValue &P = T.Pending[Phi->Tag];
  if (P.FirstPhase)
    return variableOfCarried(P.FirstPhase);
  if (Array *Known = Variables.lookup(Phi))
    return *Known;
  Array &Variable = T.addVariable(N, P.Loop->Before, Phi->Type, P.Source);
  Variables[Phi] = &Variable;
  FirstStores[&Variable] = &T.addVariableRef(N, Variable, T.justAfter(P.Loop->Before), P.Values[0]);
  for (auto [Phase, Next] : zip(P.Loop->Phases, drop_begin(P.Values)))
    store(Variable, T.justAfter(Phase.Bottom), Next);
  return Variable;
}

Array &ScalarResolver::variableOfExit(const PendingValue &Exit) {
  const TraceLoop &Loop = *Exit.Loop;
  // A carried variable ends with the next iteration's value, or with this one's if the loop
  // ends before its latch.
  for (unsigned Tag = 0; Tag < T.Pending.size(); ++Tag) {
    const PendingValue &P = T.Pending[Tag];
    if (P.Kind != PendingValue::Carried || P.Loop != &Loop || P.FirstPhase)
      continue;
    const Expr *Phi = N.Exprs.get({.Kind = Expr::Pending, .Type = P.Source->getType(), .Tag = Tag});
    if (Loop.ExitsAtLatch ? equal(drop_begin(P.Values), Exit.Values) : P.Source == Exit.Source)
      return variableOfCarried(Phi);
  }
  Array &Variable = T.addVariable(N, Exit.Where, Exit.Source->getType(), Exit.Source);
  for (auto [Phase, Value] : zip(Loop.Phases, Exit.Values))
    store(Variable, T.justAfter(Phase.Exit), Value);
  return Variable;
}

/// Where a loop may be skipped, its variable also takes the value of the path around it.
Array *ScalarResolver::variableOfMerge(const PendingValue &Merge) {
  if (!all_of(Merge.Edges, std::mem_fn(&TraceEdge::isExact)))
    return nullptr;
  for (const Expr *Value : Merge.Values) {
    resolve(Value);
    const PendingValue *From = Value->Kind == Expr::Pending ? &T.Pending[Value->Tag] : nullptr;
    if (!From || From->Kind != PendingValue::Exit || count(Merge.Values, Value) != 1 ||
        From->Where.Block->dominates(Merge.Where.Block) ||
        !FirstStores.contains(From->Read->Target))
      continue;
    Array &Variable = *From->Read->Target;
    Ref &First = *FirstStores.lookup(&Variable);
    FirstStores.erase(&Variable);
    for (auto [Edge, Other] : zip(Merge.Edges, Merge.Values)) {
      if (Other == First.Stored && !From->Where.Block->dominates(Edge.From))
        First.Where.Block = T.subset(commonDominator(First.Where.Block, Edge.From),
                                     First.Where.Block->Domain.unite(Edge.Domain).coalesce());
      else if (Other != Value)
        store(Variable,
              T.justAfter({T.subset(Edge.From, Edge.Domain), Merge.Where.At - OrderGap / 2}),
              Other);
    }
    return &Variable;
  }
  return nullptr;
}

void ScalarResolver::resolve(const Expr *Root) {
  forEachNode(Root, [&](const Expr &E) {
    if (E.Kind != Expr::Pending || !Resolved.insert(&E).second)
      return;
    findHome(&E);
    PendingValue &P = T.Pending[E.Tag];
    Array *Variable = P.Read                            ? nullptr
                      : P.Kind == PendingValue::Carried ? &variableOfCarried(&E)
                      : P.Kind == PendingValue::Exit    ? &variableOfExit(P)
                      : P.Kind == PendingValue::Merge   ? variableOfMerge(P)
                                                        : nullptr;
    if (Variable)
      P.Read = &T.addVariableRef(N, *Variable, P.Where);
    if (P.Read && !P.Read->IsAffine)
      resolve(P.Read->Pointer);
    if (!P.Read)
      for (const Expr *Value : P.Values)
        resolve(Value);
  });
}

void ScalarResolver::run() {
  for (LiveOut &Out : N.LiveOuts)
    if (!Out.Value->IsInvariant)
      store(T.addVariable(N, T.End, Out.Value->Type, Out.Original), T.justAfter(T.End), Out.Value);
  for (const Expr *Call : T.Effects)
    resolve(Call);
  for (const Expr *Condition : T.Conditions)
    resolve(Condition);
  // Resolving adds stores, whose values need resolving in turn.
  for (size_t I = 0; I < T.Refs.size(); ++I) // NOLINT(modernize-loop-convert)
    if (const Ref &R = T.Refs[I]; R.Stored) {
      resolve(R.Stored);
      if (!R.IsAffine)
        resolve(R.Pointer);
    }
}

void resolveScalars(Nest &N, Trace &T) { ScalarResolver(N, T).run(); }

} // namespace weft
