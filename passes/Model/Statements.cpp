// Builds one statement for each store, with the expression that feeds it.
//
// A statement repeats the loads of its expression at its own place. Where a store in between
// could change the cell, the load gets a statement of its own, which keeps the value in a variable.
//
// A register cannot stand for a cell that is touched only sometimes. So a load or an update loses
// its condition if the nest reads, or writes, the same cells in any case: that adds no fault or
// race.
#include "Stages.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace weft {
namespace {

/// Register tiles can run both sides of a gap, and no more.
constexpr int MaxConvexParts = 2;

class StatementBuilder {
public:
  StatementBuilder(Nest &N, Trace &T) : N(N), T(T) {}
  MaybeRefusal run();

private:
  Statement build(const Ref &Store, const isl::set &Part, bool IsInteriorPart);
  isl::set changingPart(const Ref &Write) const;
  isl::set findInterior(const Statement &S);
  isl::set irregularPart(const Ref &Read, const TraceBlock &Block);
  isl::set unsurePart(const Ref &R, bool IsWrite);
  void dropPredicate(Statement &S);
  MaybeRefusal orderEffects();
  const Ref &keep(const Expr *Value);
  bool isBetterKept(const Expr *Value) const;
  const Expr *lower(const Expr *Root);
  const Expr *lowerPending(const Expr *Value);
  const Expr *read(const Ref &From, const TraceBlock *Block);
  const Expr *readKept(const Expr *Value);
  const Access &accessOf(const Ref &R, bool IsWrite, const TraceBlock *Block, bool IsConditional);
  /// The condition under which control goes on from \p From to \p To; null if it always does.
  const Expr *reach(const TraceBlock *To, const TraceBlock *From);
  const Expr *reach(const TraceEdge &Edge, const TraceBlock *From);
  const Expr *guardOf(const TraceBlock *Block);

  Nest &N;
  Trace &T;
  /// The stores that keep values in variables.
  DenseMap<const Expr *, const Ref *> Kept;
  SmallPtrSet<const Expr *, 8> EffectsDone;
  Array *Chain = nullptr;
  /// The cells of each array that the nest touches, and that it writes, whatever the data.
  DenseMap<const Array *, std::array<isl::set, 2>> SureCells;

  /// The statement being built.
  /// \{
  const Ref *Store = nullptr;
  isl::set Domain;
  /// In all of Domain, clamped and wrapped subscripts are as usual.
  bool IsInterior = false;
  std::vector<const Ref *> Clamped;
  /// Its guarded reads of the array that it writes.
  std::vector<std::pair<const Ref *, const TraceBlock *>> Guarded;
  /// The nearest block before it that runs whatever the data.
  const TraceBlock *Certain = nullptr;
  /// The block whose branch is being lowered, if any.
  const TraceBlock *Deciding = nullptr;
  DenseMap<const Expr *, const Expr *> Lowered;
  DenseMap<std::pair<const TraceBlock *, const TraceBlock *>, const Expr *> Reaches;
  std::vector<const Access *> Made;
  /// \}
};

} // namespace

const Expr *StatementBuilder::reach(const TraceEdge &Edge, const TraceBlock *From) {
  bool IsImplied = !Edge.Condition || (Edge.IsAffine && isSubset(Domain, Edge.Domain));
  // A branch cannot read a value back from a store that the branch itself leads to.
  SaveAndRestore Within(Deciding, Edge.From);
  // Earlier conditions first, so that later ones reuse the values that they lowered.
  const Expr *Before = reach(Edge.From, From);
  return N.Exprs.both(Before, IsImplied ? nullptr : lower(Edge.Condition));
}

const Expr *StatementBuilder::reach(const TraceBlock *To, const TraceBlock *From) {
  if (To == From)
    return nullptr;
  if (auto Known = Reaches.find({To, From}); Known != Reaches.end())
    return Known->second;
  const Expr *Result =
      To->Incoming.empty() ? reach(To->Dominator, From) : reach(To->Incoming.front(), From);
  for (size_t I = 1; I < To->Incoming.size(); ++I)
    Result = N.Exprs.either(Result, reach(To->Incoming[I], From));
  return Reaches[{To, From}] = Result;
}

const Expr *StatementBuilder::guardOf(const TraceBlock *Block) {
  if (Block->dominates(Certain) || (Block->IsExact && isSubset(Domain, Block->Domain)))
    return nullptr;
  return reach(Block, commonDominator(Block, Certain));
}

const Access &StatementBuilder::accessOf(const Ref &R, bool IsWrite, const TraceBlock *Block,
                                         bool IsConditional) {
  bool IsUsual = IsInterior && R.Usual;
  if (R.Usual)
    Clamped.push_back(&R);
  Access A{R.Target, IsWrite, R.Type, IsUsual ? *R.Usual : R.Subscripts};
  A.Address = R.IsAffine || IsUsual ? nullptr : lower(R.Pointer);
  isl::set Reached =
      Block->dominates(Store->Where.Block) ? Domain : Domain.intersect(Block->Domain);
  unsigned Depth = Store->Where.Block->depth();
  A.Relation = (IsUsual ? relationOf(N, T.Dimensions, *R.Usual) : R.Relation)
                   .intersect_domain(Reached)
                   .project_out(isl::dim::in, Depth, T.Dimensions - Depth);
  A.IsExact = R.IsExact;
  A.IsConditional = IsConditional;
  A.Source = R.Source;
  for (const Access *Other : Made)
    if (!IsWrite && Other->namesSameCell(A) && Other->IsConditional == A.IsConditional &&
        isl_map_plain_is_equal(Other->Relation.get(), A.Relation.get()) == isl_bool_true)
      return *Other;
  return *Made.emplace_back(&N.Accesses.emplace_back(std::move(A)));
}

static bool isPlainCell(const Ref &R) {
  return R.IsAffine && !R.Target->IsVariable && R.Target->ElementType;
}

/// The part of Domain in which \p R names a cell that the nest might not touch, or might not write.
isl::set StatementBuilder::unsurePart(const Ref &R, bool IsWrite) {
  isl::set &Sure = SureCells[R.Target][IsWrite];
  if (Sure.is_null()) {
    Sure = isl::set::empty(R.Relation.range().get_space());
    for (const Ref &Other : T.Refs) {
      const TraceBlock &Block = IsWrite ? *Other.Where.Block : Other.sureBlock();
      if (Other.Target == R.Target && Other.IsAffine && Block.IsExact && (Other.Stored || !IsWrite))
        Sure = Sure.unite(Block.Domain.apply(Other.Relation)).coalesce();
    }
  }
  return uncovered(Domain.intersect_params(N.Context), R.Relation.intersect_range(Sure).domain());
}

const Expr *StatementBuilder::read(const Ref &From, const TraceBlock *Block) {
  const Expr *Guard = guardOf(Block);
  if (Guard && isPlainCell(From)) {
    if (isSubset(Domain, Block->Domain) && isEmpty(unsurePart(From, /*IsWrite=*/false)))
      Guard = nullptr;
    else if (From.Target == Store->Target)
      Guarded.emplace_back(&From, Block);
  }
  return N.Exprs.load(accessOf(From, false, Block, Guard && !Block->IsExact), Guard);
}

const Ref &StatementBuilder::keep(const Expr *Value) {
  const PendingValue *P = Value->Kind == Expr::Pending ? &T.Pending[Value->Tag] : nullptr;
  Place Where = P ? P->Where : T.SharedValues.lookup(Value);
  if (!Kept.contains(Value))
    Kept[Value] = &T.addVariableRef(
        N, T.addVariable(N, Where, Value->Type, P ? P->Source : Value->Source), Where, Value);
  return *Kept[Value];
}

const Expr *StatementBuilder::readKept(const Expr *Value) {
  const Ref &Keeper = keep(Value);
  return read(Keeper, Keeper.Where.Block);
}

/// Whether a store has changed an operand of \p Value since it was computed. Keeping the value, and
/// not that operand, frees the statement from the other cells that the value came from.
bool StatementBuilder::isBetterKept(const Expr *Value) const {
  Place Where = T.SharedValues.lookup(Value);
  if (!Where.Block || !Where.Block->IsExact || Where.Block->Loop != Store->Where.Block->Loop ||
      !Where.Block->dominates(Store->Where.Block) || Kept.lookup(Value) == Store)
    return false;
  bool IsStale = false;
  forEachNode(Value, [&](const Expr &E) {
    const Ref *Read = E.Kind == Expr::Pending ? T.Pending[E.Tag].Read : nullptr;
    IsStale = IsStale || (Read && !Read->Target->IsVariable && T.isDisturbed(*Read, Store->Where) &&
                          !T.isDisturbed(*Read, Where));
  });
  return IsStale;
}

/// Passes each call's result to the next call through one variable, which it reads and ignores.
/// The dependences then keep the calls in order, and leave the other statements free.
MaybeRefusal StatementBuilder::orderEffects() {
  const PendingValue &First = T.Pending[T.Effects.front()->Tag];
  Type *Result = First.Source->getType();
  Place Start{&T.Blocks.front(), 0};
  Chain = &T.addVariable(N, Start, Result, First.Source);
  T.addVariableRef(N, *Chain, Start, N.Exprs.external(Constant::getNullValue(Result)));
  for (const Expr *Call : T.Effects) {
    const PendingValue &P = T.Pending[Call->Tag];
    if (Call->Type != Result || P.Source->getOperand(0)->getType() != Result)
      return Refusal{"Call",
                     "math calls of two precisions may set errno, so their order matters; compile "
                     "with -fno-math-errno",
                     P.Source->getDebugLoc()};
    keep(Call);
    T.addVariableRef(N, *Chain, T.justAfter(P.Where), Call);
  }
  return std::nullopt;
}

const Expr *StatementBuilder::lowerPending(const Expr *Value) {
  const PendingValue &P = T.Pending[Value->Tag];
  bool IsKeeper = Kept.lookup(Value) == Store;
  if (P.Read) {
    if (!IsKeeper && T.isDisturbed(*P.Read, Store->Where))
      return readKept(Value);
    return read(*P.Read, P.Where.Block);
  }
  if (P.Kind == PendingValue::Placed) {
    bool IsChained = Chain && is_contained(T.Effects, Value);
    if (!IsKeeper && (IsChained || P.Where.Block->Loop != Store->Where.Block->Loop))
      return readKept(Value);
    Expr Node = *P.Values[0];
    for (const Expr *&Operand : Node.Operands)
      Operand = lower(Operand);
    Node.Guard = needsGuard(*P.Source) ? guardOf(P.Where.Block) : nullptr;
    if (is_contained(T.Effects, Value) && P.Where.Block == Store->Where.Block)
      EffectsDone.insert(Value);
    if (IsChained) {
      // As an input, the chain also keeps a register tile from hoisting or merging the call.
      const Expr *Always = N.Exprs.external(ConstantInt::getTrue(Value->Type->getContext()));
      const Expr *Earlier = read(T.addVariableRef(N, *Chain, P.Where), P.Where.Block);
      Node.Operands[0] = N.Exprs.select(Always, Node.Operands[0], Earlier);
    }
    return N.Exprs.get(std::move(Node));
  }
  const Expr *Result = nullptr;
  for (size_t I = P.Values.size(); I-- > 0;) {
    if ((Result || I > 0) && isEmpty(Domain.intersect(P.Edges[I].Domain)))
      continue;
    // Unlike a guard, this choice matters only where the merge itself is reached.
    const Expr *Came = Result ? reach(P.Edges[I], P.Where.Block->Dominator) : nullptr;
    Result = N.Exprs.select(Came, lower(P.Values[I]), Result);
  }
  return Result;
}

const Expr *StatementBuilder::lower(const Expr *Root) {
  if (!Root || Root->IsInvariant || Root->Kind == Expr::Index)
    return Root;
  if (const Expr *Known = Lowered.lookup(Root))
    return Known;
  // GVN forwards stored values; reading them back lets the statements go separate ways.
  bool IsPlainLoad = Root->Kind == Expr::Pending && T.Pending[Root->Tag].Kind == PendingValue::Load;
  if (!IsPlainLoad)
    for (const Ref *Home : T.Homes.lookup(Root))
      if (Home->Stored && Home->IsAffine && Home->Target->ElementType &&
          Home->Where.At < Store->Where.At && Home->Where.Block->dominates(Store->Where.Block) &&
          (!Deciding || Home->Where.Block->dominates(Deciding)) &&
          !T.isDisturbed(*Home, Store->Where))
        return Lowered[Root] = read(*Home, Home->Where.Block);
  const Expr *Result = nullptr;
  if (Root->Kind == Expr::Pending) {
    Result = lowerPending(Root);
  } else if (isBetterKept(Root)) {
    Result = readKept(Root);
  } else {
    Expr Node = *Root;
    for (const Expr *&Operand : Node.Operands)
      Operand = lower(Operand);
    Result = N.Exprs.get(std::move(Node));
  }
  return Lowered[Root] = Result;
}

/// The part of Domain without which a guarded read either never happens or needs no guard.
isl::set StatementBuilder::irregularPart(const Ref &Read, const TraceBlock &Block) {
  isl::set Whole = Domain.intersect_params(N.Context), Reached = Whole.intersect(Block.Domain);
  if (!isSubset(Whole, isl::set(Reached.affine_hull())))
    return Reached;
  // Counting only written cells gives whole border rows, rather than corners cut off.
  isl::set Skipped = Whole.subtract(Reached);
  return Block.IsExact ? Skipped : Skipped.unite(unsurePart(Read, /*IsWrite=*/true));
}

/// Whether the innermost loop of \p S reads cells on the line that it writes.
static bool readsOwnLine(const Statement &S) {
  auto IsOnLine = [&](const Subscript &X, const Subscript &Y) {
    return X == Y || X.Row.Coef[S.depth() - 1] != 0;
  };
  bool Found = false;
  forEachNode(S.Value, [&](const Expr &E) {
    Found |= E.Read && E.Read->Target == S.Write->Target && S.depth() > 0 &&
             E.Read->movesWith(*S.Write) &&
             all_of_zip(E.Read->Subscripts, S.Write->Subscripts, IsOnLine);
  });
  return Found;
}

/// The part of \p S, just built, that writes cells for which no subscript is clamped or wrapped,
/// and no guard keeps a recurrence out of registers. It becomes a statement of its own. Null unless
/// it is one convex piece.
isl::set StatementBuilder::findInterior(const Statement &S) {
  if (S.Predicate || !readsOwnLine(S))
    Guarded.clear();
  if ((Clamped.empty() && Guarded.empty()) || !S.Write->isAffine())
    return {};
  isl::set Edges = Domain.subtract(Domain);
  for (const auto &[Read, Block] : Guarded)
    Edges = Edges.unite(irregularPart(*Read, *Block)).coalesce();
  for (const Ref *R : Clamped) {
    isl::set AsUsual = R->Relation.intersect(relationOf(N, T.Dimensions, *R->Usual)).domain();
    Edges = Edges.unite(Domain.subtract(AsUsual)).coalesce();
  }
  // All updates of one cell stay in one statement.
  for (unsigned D = 0; D < S.depth(); ++D)
    if (all_of(S.Write->Subscripts, [&](const Subscript &X) { return X.Row.Coef[D] == 0; }))
      Edges = isl::manage(isl_set_eliminate(Edges.release(), isl_dim_set, D, 1));
  isl::set Interior = Domain.subtract(Edges).intersect_params(N.Context).coalesce();
  // The hull drops the special cases of tiny sizes, and is tested below.
  Interior = Domain.intersect(isl::set(Interior.simple_hull()).gist_params(N.Context));
  isl::set Missed = Interior.intersect(Edges).intersect_params(N.Context);
  return isEmpty(Missed) && !isEmpty(Interior) ? Interior : isl::set();
}

/// The iterations of \p Write less those that put back what the cell holds, as the phi after
/// `if (j != i) s += x` does.
isl::set StatementBuilder::changingPart(const Ref &Write) const {
  auto PendingOf = [&](const Expr *E) {
    return E->Kind == Expr::Pending ? &T.Pending[E->Tag] : nullptr;
  };
  const isl::set &Whole = Write.Where.Block->Domain;
  const PendingValue *Merge = PendingOf(Write.Stored);
  if (!Merge || Merge->Kind != PendingValue::Merge || Merge->Read || !Write.IsAffine)
    return Whole;
  isl::set Part = Whole;
  for (auto [Value, Edge] : zip(Merge->Values, Merge->Edges))
    if (const PendingValue *Old = PendingOf(Value);
        Edge.isExact() && Old && Old->Read && Old->Read->IsAffine &&
        Old->Read->namesSameCell(Write) && !T.isDisturbed(*Old->Read, Write.Where))
      Part = Part.subtract(Edge.Domain).coalesce();
  return isl_set_n_basic_set(Part.get()) <= MaxConvexParts ? Part : Whole;
}

/// `if (x < c) c = x` becomes `c = x < c ? x : c`.
void StatementBuilder::dropPredicate(Statement &S) {
  const Expr *Old = nullptr;
  bool HasGuard = false;
  forEachNode({S.Predicate, S.Value}, [&](const Expr &E) { HasGuard |= E.Guard != nullptr; });
  forEachNode(S.Predicate, [&](const Expr &E) {
    if (E.Read && E.Read->Target == Store->Target && E.Read->isAffine() &&
        E.Read->Subscripts == Store->Subscripts)
      Old = &E;
  });
  if (Old && !HasGuard && isEmpty(unsurePart(*Store, /*IsWrite=*/true)))
    S.Value = N.Exprs.select(std::exchange(S.Predicate, nullptr), S.Value, Old);
}

Statement StatementBuilder::build(const Ref &Write, const isl::set &Part, bool IsInteriorPart) {
  Store = &Write;
  Domain = Part;
  IsInterior = IsInteriorPart;
  Clamped.clear();
  Guarded.clear();
  Lowered.clear();
  Reaches.clear();
  Made.clear();
  const TraceBlock *Block = Write.Where.Block;
  for (Certain = Block; !Certain->IsExact;)
    Certain = Certain->Dominator;

  Statement S;
  for (const TraceLoop *L = Block->Loop; L; L = L->Parent)
    S.Loops.insert(S.Loops.begin(), L->Model);
  S.Domain = resized(Domain, S.depth());
  S.Predicate = reach(Block, Certain);
  S.Value = lower(Write.Stored);
  if (S.Predicate && isPlainCell(Write))
    dropPredicate(S);
  S.Write = &accessOf(Write, true, Block, S.Predicate != nullptr);
  const auto *Source =
      dyn_cast_or_null<Instruction>(Write.Source ? Write.Source : Write.Target->Source);
  if (auto *Computed = dyn_cast_or_null<Instruction>(S.Value->Source); Computed && !Write.Source)
    Source = Computed;
  S.Where = Source ? Source->getDebugLoc() : DebugLoc();
  if ((!S.Where || S.Where.getLine() == 0) && S.depth() > 0 && S.Loops.back()->Source)
    S.Where = S.Loops.back()->Source->getStartLoc();
  return S;
}

MaybeRefusal StatementBuilder::run() {
  std::vector<std::pair<Order, Statement>> Built;
  size_t Next = 0;
  auto BuildNewStores = [&] {
    for (; Next < T.Refs.size() && Built.size() <= MaxStatements && !N.Isl.hasFailed(); ++Next)
      if (const Ref &Write = T.Refs[Next]; Write.Stored) {
        isl::set Whole = changingPart(Write);
        Statement S = build(Write, Whole, false);
        if (isl::set Interior = findInterior(S); !Interior.is_null()) {
          Built.emplace_back(Write.Where.At, build(Write, Interior, true));
          S = build(Write, Whole.subtract(Interior).coalesce(), false);
        }
        Built.emplace_back(Write.Where.At, std::move(S));
      }
  };
  if (MaybeRefusal Reason = T.OrdersEffects ? orderEffects() : std::nullopt)
    return Reason;
  BuildNewStores();
  for (const Expr *Call : T.Effects)
    if (!EffectsDone.contains(Call))
      keep(Call);
  BuildNewStores();
  if (Built.size() > MaxStatements)
    return limitRefusal("statements", MaxStatements);

  // A value kept at a loop's top or after its end shares its place with those of other phis.
  stable_sort(Built, less_first());
  for (auto &[At, S] : Built) {
    for (LiveOut &Out : N.LiveOuts)
      if (At > T.End.At && S.Write->Target->Source == Out.Original)
        Out.Value = N.Exprs.load(*S.Write);
    N.Statements.push_back(std::move(S));
  }
  return std::nullopt;
}

MaybeRefusal buildStatements(Nest &N, Trace &T) { return StatementBuilder(N, T).run(); }

} // namespace weft
