// Turns the dependences of a model into a report, and adds those that the model assumes away.
#include "Reporting.h"
#include "SubscriptTests.h"
#include "weft/Analysis/Overlap.h"
#include "weft/Support/SourceNames.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace weft {

static const Access &accessOf(const Statement &S) { return S.Write ? *S.Write : *S.Reads.front(); }

static ReportedDependence between(const Statement &From, const Statement &To,
                                  ReportedDependence::BasisType Basis) {
  ReportedDependence Result{kindOf(From.Write, To.Write), Basis, From.Id, To.Id};
  for (const NestLoop *L : ArrayRef(From.Loops).take_front(commonDepth(From, To)))
    Result.Loops.push_back(L->Id);
  Result.Distances.resize(Result.Loops.size());
  return Result;
}

static ReportedDependence lineOf(const Dependence &D, std::vector<Distance> Distances,
                                 bool IsDecided) {
  const Access &A = *D.FromAccess, &B = *D.ToAccess;
  ReportedDependence Line = between(*D.From, *D.To, ReportedDependence::Subscripts);
  Line.Depth = D.Depth;
  Line.Distances = std::move(Distances);
  Line.IsPrecise = IsDecided && A.IsExact && B.IsExact && !A.IsConditional && !B.IsConditional;
  if (D.Depth < Line.Loops.size()) {
    bool StaysPut = A.namesSameCell(B) && all_of(A.Subscripts, [&](const Subscript &S) {
                      return S.Row.Coef[D.Depth] == 0;
                    });
    Line.Nearest = StaysPut ? 1 : Line.Distances[D.Depth].Constant;
  }
  return Line;
}

static void addWithinArrays(NestReport &Report, const Nest &N, const Dependences &Deps,
                            DependenceTest LastTest) {
  CounterRanges Ranges(N);
  bool IsDecided = LastTest == DependenceTest::Isl;
  for (const Dependence &D : Deps.all())
    Report.Dependences.push_back(
        lineOf(D,
               IsDecided ? distancesOf(D)
                         : SubscriptTests(*D.From, *D.FromAccess, *D.To, *D.ToAccess, Ranges)
                               .directions(D.Depth, LastTest),
               IsDecided));
}

/// { [iteration] -> [byte] }, counted from \p Origin; null unless that is affine.
static isl::map bytesTouched(const Nest &N, const Access &X, const Poly &Origin) {
  const Array &A = *X.Target;
  Poly Start = A.Base - Origin, Byte = Poly::symbol(A.rank());
  if (A.hasTables() || A.Cells.is_null() || !Start.asConstant())
    return {};
  for (auto [D, Stride] : enumerate(A.Strides))
    Start = Start + Stride * Poly::symbol(D);
  if (Start.degree() > 1)
    return {};
  isl::set Cells =
      whereNonNegative(N.isl(), A.rank() + 1, Byte - Start)
          .intersect(whereNonNegative(N.isl(), A.rank() + 1, Start + A.CellBytes - 1 - Byte));
  return X.Relation.apply_range(
      isl::map::from_range(Cells).move_dims(isl::dim::in, 0, isl::dim::out, 0, A.rank()));
}

/// Whether the accesses index different rows or members of one object, by the types in the IR.
static bool areDeclaredApart(const Nest &N, const Access &A, const Access &B) {
  struct Extent {
    const Value *Object = nullptr;
    int64_t Begin = 0, End = 0;
  };
  auto ExtentOf = [&](const Access &X) -> Extent {
    const GEPOperator *Outermost = nullptr;
    for (const auto *GEP = dyn_cast_or_null<GEPOperator>(getLoadStorePointerOperand(X.Source)); GEP;
         GEP = dyn_cast<GEPOperator>(GEP->getPointerOperand()))
      Outermost = GEP->hasAllConstantIndices() ? Outermost : GEP;
    const auto *First = Outermost ? dyn_cast<ConstantInt>(Outermost->getOperand(1)) : nullptr;
    if (!First || !First->isZero() || !Outermost->getSourceElementType()->isArrayTy())
      return {};
    int64_t Begin = 0;
    const Value *Object =
        GetPointerBaseWithConstantOffset(Outermost->getPointerOperand(), Begin, N.layout());
    return {Object, Begin, Begin + N.bytesOf(Outermost->getSourceElementType())};
  };
  Extent X = ExtentOf(A), Y = ExtentOf(B);
  return X.Object && X.Object == Y.Object && (X.End <= Y.Begin || Y.End <= X.Begin);
}

/// The model makes two arrays of references that lie far apart in one object, as in
/// `x[i + 200] = x[i]`. Returns whether it could tell just where those meet.
static bool addBetweenParts(NestReport &Report, const Nest &N, const Statement &From,
                            const Statement &To) {
  const Access &A = accessOf(From), &B = accessOf(To);
  isl::map First = bytesTouched(N, A, A.Target->Base), Second = bytesTouched(N, B, A.Target->Base);
  if (First.is_null() || Second.is_null())
    return false;
  if (areDeclaredApart(N, A, B)) {
    std::string Text = withinRowsText(nameOf(N, *(A.Target->Id < B.Target->Id ? A : B).Target));
    if (none_of(Report.Assumptions, [&](StringRef Known) { return Known.starts_with(Text); }))
      Report.Assumptions.push_back(Text);
    return true;
  }
  isl::map Pairs = First.apply_range(Second.reverse());
  unsigned Common = commonDepth(From, To);
  for (unsigned Depth = 0; Depth < Common + (From.Id < To.Id); ++Depth) {
    isl::map Carried = withEqualPrefix(Pairs, Depth);
    if (Depth < Common)
      Carried = Carried.order_lt(isl::dim::in, int(Depth), isl::dim::out, int(Depth));
    if (!isEmpty(Carried)) {
      Dependence D{kindOf(A.IsWrite, B.IsWrite), &From, &To, &A, &B, Depth, Carried};
      Report.Dependences.push_back(lineOf(D, distancesOf(D), /*IsDecided=*/true));
    }
  }
  return true;
}

/// Adds the pairs that meet only if different arrays, or different rows of one, share memory.
static void addAcrossArrays(NestReport &Report, const Nest &N, const ReportContext &Context) {
  SmallPtrSet<const Array *, 2> Overrun = addAssumptions(Report, N);
  DenseMap<std::pair<const Array *, const Array *>, bool> Shares;
  auto Runs = map_to_vector(N.Statements, [](const Statement &S) { return !isEmpty(S.Domain); });
  for (const Statement &From : N.Statements)
    for (const Statement &To : N.Statements) {
      const Array &A = *accessOf(From).Target, &B = *accessOf(To).Target;
      if ((!From.Write && !To.Write && !Context.Opts.WithInput) || !Runs[From.Id] || !Runs[To.Id] ||
          (commonDepth(From, To) == 0 && From.Id >= To.Id))
        continue;
      auto [Entry, IsNew] = Shares.try_emplace({&A, &B});
      if (IsNew)
        Entry->second =
            &A == &B ? A.hasTables() || Overrun.contains(&A) : mayAlias(N, A, B, Context.Aliases);
      // Two parts of one object are not the caller's to keep apart.
      const Value *Base = basePointerOf(N, A);
      bool IsAvoidable = &A == &B ? !Overrun.contains(&A) : !Base || Base != basePointerOf(N, B);
      if (!IsAvoidable && &A != &B && Context.Opts.LastTest == DependenceTest::Isl &&
          addBetweenParts(Report, N, From, To))
        continue;
      if (Entry->second)
        Report.Dependences.push_back(between(
            From, To, IsAvoidable ? ReportedDependence::Overlap : ReportedDependence::Unknown));
    }
}

using ClearedPairs = std::map<std::pair<const Access *, const Access *>, DependenceTest>;

static void addIndependent(NestReport &Report, const Nest &N, const ClearedPairs &Cleared,
                           bool WithInput) {
  DenseSet<std::pair<unsigned, unsigned>> Joined;
  for (const ReportedDependence &D : Report.Dependences)
    Joined.insert(std::minmax(D.From, D.To));
  for (const Statement &First : N.Statements)
    for (const Statement &Second : drop_begin(N.Statements, First.Id)) {
      const Access &A = accessOf(First), &B = accessOf(Second);
      if (A.Target != B.Target || (!A.IsWrite && !B.IsWrite && !WithInput))
        continue;
      ++Report.PairsTested;
      if (!Joined.contains({First.Id, Second.Id}))
        Report.Independent.push_back(
            {First.Id, Second.Id, std::max(Cleared.at({&A, &B}), Cleared.at({&B, &A}))});
    }
}

/// A branch on data shows as an access that may not happen, or as a value that merges.
static bool hasStaticControl(const Nest &N, const ReportContext &Context) {
  SmallVector<const Value *> Work;
  for (const BasicBlock *Block : N.Blocks)
    if (const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
        Branch && Branch->isConditional() &&
        !Context.Facts.Loops.getLoopFor(Block)->isLoopExiting(Block))
      Work.push_back(Branch->getCondition());
  SmallPtrSet<const Value *, 16> Seen;
  const Loop &L = *N.Where.Loops.front();
  while (!Work.empty()) {
    const auto *I = dyn_cast<Instruction>(Work.pop_back_val());
    if (!I || !L.contains(I) || !Seen.insert(I).second ||
        any_of(N.HoistedLoads, [&](const HoistedLoad &H) { return H.Value->Source == I; }))
      continue;
    if (I->mayReadFromMemory() || I->getType()->isFloatingPointTy())
      return false;
    append_range(Work, I->operands());
  }
  return none_of(N.Accesses, std::mem_fn(&Access::IsConditional));
}

OrRefusal<NestReport> reportModelled(Nest &N, const ReportContext &Context) {
  ClearedPairs Cleared;
  OrRefusal<Dependences> Deps = Dependences::compute(
      N, Context.Opts,
      [&](const Access &A, const Access &B, DependenceTest Test) { Cleared[{&A, &B}] = Test; });
  if (!Deps)
    return Deps.refusal();

  NestReport Report;
  for (const NestLoop &L : N.Loops)
    Report.Loops.push_back({.Name = nameOf(L),
                            .Source = L.Source,
                            .Where = L.Source ? loopLocation(*L.Source) : DebugLoc(),
                            .Depth = L.Depth});
  auto Names =
      map_to_vector(N.Arrays, [&](const Array &A) { return A.IsVariable ? "" : nameOf(N, A); });
  for (const Statement &S : N.Statements) {
    const Access &A = accessOf(S);
    Report.Accesses.push_back({Names[A.Target->Id], A.Source, locationOf(S, A), A.IsWrite});
  }
  addWithinArrays(Report, N, *Deps, Context.Opts.LastTest);
  addAcrossArrays(Report, N, Context);
  addIndependent(Report, N, Cleared, Context.Opts.WithInput);
  for (const NestLoop &L : N.Loops) {
    std::vector<unsigned> Around;
    for (const NestLoop *Outer = &L; Outer; Outer = Outer->Parent)
      Around.insert(Around.begin(), Outer->Id);
    if (L.Source)
      addVariables(Report, Around, Context, [&](const PHINode &Phi) {
        return any_of(N.Arrays, [&](const Array &A) { return A.IsVariable && A.Source == &Phi; });
      });
  }
  for (const NestLoop &L : N.Loops)
    judgeLoop(Report, N, *Deps, L, Context);
  Report.HasStaticControl = hasStaticControl(N, Context);
  if (N.Isl.hasFailed())
    return quotaRefusal();
  return Report;
}

} // namespace weft
