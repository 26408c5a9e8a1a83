// Recovers arrays and subscripts: each address becomes base + sum of stride * subscript.
//
// Any such split gives the right addresses. It gives the right dependences only if different
// subscripts name different cells, and the guard checks that from the ranges of the subscripts.
#include "Delinearize.h"
#include "Routes.h"
#include "Stages.h"
#include "weft/Support/SourceNames.h"
#include <set>

using namespace llvm;

namespace weft {
namespace {

/// No stencil reaches this many rows; the next member of a struct does.
constexpr int64_t LeastMemberRows = 128;
/// Each parameter of a clamp multiplies the cases at the edges, and with them isl's time.
constexpr unsigned MaxEdgeParameters = 5;

/// The references that go through one base.
struct Group {
  Poly Base;
  std::vector<RowTable> Tables;
  bool IsFixed = false;
  std::vector<Ref *> Refs = {};
  /// For each reference: its bytes past the base, and its row's place in each table.
  std::vector<Poly> Offsets = {};
  std::vector<std::vector<Poly>> RowIndices = {};
};

class ShapeFinder {
public:
  ShapeFinder(Nest &N, Trace &T) : N(N), T(T) {}
  MaybeRefusal run();

private:
  void add(Ref &R, Route Path);
  void equateRowLengths(Group &G);
  void separateMembers(size_t Index);
  MaybeRefusal shape(Group &G);
  void setSubscripts(Ref &R, ArrayRef<Poly> Subscripts, int64_t Cells);

  Nest &N;
  Trace &T;
  std::deque<Group> Groups;
};

} // namespace

void ShapeFinder::add(Ref &R, Route Path) {
  auto Known = find_if(Groups, [&](const Group &G) {
    return G.Base == Path.Base && G.IsFixed == R.IsFixed && G.Tables == Path.Tables;
  });
  Group &G = Known != Groups.end() ? *Known
                                   : Groups.emplace_back(Group{Path.Base, Path.Tables, R.IsFixed});
  G.Refs.push_back(&R);
  G.Offsets.push_back(std::move(Path.Offset));
  G.RowIndices.push_back(std::move(Path.Rows));
}

/// \p Cells is how many cells of the last dimension one access covers.
void ShapeFinder::setSubscripts(Ref &R, ArrayRef<Poly> Subscripts, int64_t Cells) {
  auto IsRanged = [&](SymbolId Id) { return !N.Symbols[Id].Least.is_null(); };
  R.Relation = isl::map::from_domain(universe(N.isl(), T.Dimensions));
  for (const Poly &Value : Subscripts) {
    Poly Ranged = Value.termsWith(IsRanged);
    R.Subscripts.push_back(Subscript::of(Value - Ranged));
    int64_t Width = &Value == &Subscripts.back() ? Cells : 1;
    isl::pw_aff Least =
        isl::manage(isl_pw_aff_from_aff(toAff(N.isl(), T.Dimensions, Value - Ranged).release()));
    isl::pw_aff Most = Least.add_constant(isl::val(N.isl(), Width - 1));
    for (const auto &[Symbols, Coefficient] : Ranged.terms()) {
      const Symbol &S = N.Symbols[Symbols[0]];
      isl::val Factor(N.isl(), Coefficient);
      Least = Least.add((Coefficient > 0 ? S.Least : S.Most).scale(Factor));
      Most = Most.add((Coefficient > 0 ? S.Most : S.Least).scale(Factor));
      // A remainder has its range only if the divisor is positive.
      if (S.Kind == Symbol::Opaque)
        N.Context = N.Context.intersect(S.Least.le_set(S.Most).params());
      R.IsAffine = false;
      R.IsExact &= S.Kind == Symbol::Derived;
    }
    isl::map Range = isl::map::from_pw_aff(Least);
    if (!Ranged.isZero() || Width > 1) {
      isl::space Line = universe(N.isl(), 1).get_space();
      Range = Range.apply_range(isl::map::lex_le(Line))
                  .intersect(isl::map::from_pw_aff(Most).apply_range(isl::map::lex_ge(Line)));
    }
    R.Relation = R.Relation.flat_range_product(Range);
  }
  if (R.IsAffine || !R.IsExact || Cells > 1)
    return;
  R.Usual.emplace();
  for (Poly Value : Subscripts) {
    for (const auto &[Id, Usual] : T.UsualValues)
      Value = Value.substitute(Id, Usual);
    if (Value.mentions(IsRanged) || !hasSmallCoefficients(Value))
      return R.Usual.reset();
    R.Usual->push_back(Subscript::of(Value));
  }
}

/// A buffer that two grids take in turn is indexed with the width of each. If they differed, the
/// guard would find its rows overlapping, so they may as well be assumed equal.
void ShapeFinder::equateRowLengths(Group &G) {
  if (none_of(G.Refs, [](const Ref *R) { return R->Stored; }))
    return;
  SmallSetVector<SymbolId, 2> Widths;
  for (const Poly &Offset : G.Offsets) {
    SmallSetVector<SymbolId, 2> Own;
    Poly Moving = termsOfKind(N, Offset, Symbol::Counter);
    for (const auto &[Symbols, Coefficient] : Moving.terms())
      for (SymbolId Id : Symbols)
        if (Id >= MaxDepth)
          Own.insert(Id);
    if (Own.size() != 1 || N.Symbols[Own.front()].Kind != Symbol::Parameter)
      return;
    Widths.insert(Own.front());
  }
  if (Widths.size() != 2)
    return;
  Poly Gap = Poly::symbol(Widths[0]) - Poly::symbol(Widths[1]);
  isl::set Equal = N.Context.intersect(whereZero(N.isl(), Gap));
  if (isEmpty(Equal))
    return;
  N.Context = Equal;
  auto [Kept, Replaced] = std::minmax({Widths[0], Widths[1]});
  for (Poly &Offset : G.Offsets)
    Offset = Offset.substitute(Replaced, Poly::symbol(Kept));
}

MaybeRefusal ShapeFinder::shape(Group &G) {
  equateRowLengths(G);
  Array &A = N.Arrays.emplace_back();
  A.Id = N.Arrays.size() - 1;
  A.Base = G.Base;
  A.Tables = G.Tables;
  A.IsFixed = G.IsFixed;
  A.Source = G.Refs.front()->Source;
  A.ElementType = G.Refs.front()->Type;
  std::vector<Reference> References;
  for (auto [R, Offset] : zip(G.Refs, G.Offsets)) {
    R->Target = &A;
    A.Instructions.push_back(R->Source);
    A.IsWritten |= R->Stored != nullptr;
    if (R->Type != A.ElementType)
      A.ElementType = nullptr;
    References.push_back({Offset, N.bytesOf(R->Type), R->Where.Block->Domain});
  }

  std::optional<Shape> Found = delinearize(N, References);
  if (Found && Found->Strides.size() + G.Tables.size() > MaxDepth)
    Found.reset();
  if (!Found && A.hasTables())
    return Refusal{"Subscript",
                   "the column of '" + nameOf(N, A) + "' is not a sum of counters and sizes",
                   G.Refs.front()->Source->getDebugLoc()};
  if (!Found) {
    // With no dimensions, every access may touch the one cell that stands for the whole array.
    for (Ref *R : G.Refs) {
      R->IsAffine = R->IsExact = false;
      setSubscripts(*R, {}, 1);
    }
  } else {
    A.Strides = Found->Strides;
    A.Base = A.Base + Found->Origin;
    A.CellBytes = Found->CellBytes;
    A.Strides.insert(A.Strides.begin(), G.Tables.size(), Poly());
    for (auto [R, Subscripts, Row] : zip(G.Refs, Found->Subscripts, G.RowIndices)) {
      Subscripts.insert(Subscripts.begin(), Row.begin(), Row.end());
      int64_t Cells = divideCeilSigned(N.bytesOf(R->Type), A.CellBytes);
      if (Cells > 1)
        A.ElementType = nullptr;
      setSubscripts(*R, Subscripts, Cells);
      isl::set Touched = R->Where.Block->Domain.apply(R->Relation);
      A.Cells = A.Cells.is_null() ? Touched : A.Cells.unite(Touched);
    }
  }
  for (Ref *R : G.Refs)
    if (!R->IsAffine && !R->Pointer)
      return Refusal{"Subscript",
                     "the address of this memset or memcpy is not a sum of counters and sizes",
                     R->Source->getDebugLoc()};
  return std::nullopt;
}

/// Splits a group whose references lie many rows apart, as the member arrays of a struct do. With
/// loop bounds known only at run time, just the guard can tell that the parts never meet.
void ShapeFinder::separateMembers(size_t Index) {
  Group Whole = Groups[Index];
  int64_t Row = 0;
  bool IsBounded = true;
  for (auto [R, Offset] : zip(Whole.Refs, Whole.Offsets)) {
    if (!Whole.Tables.empty() || Offset.degree() > 1 ||
        termsOfKind(N, Offset, Symbol::Counter) != Offset - Offset.constantTerm())
      return;
    for (int64_t Step : linearPart(Offset).Coef) {
      if (Step < 0)
        return;
      Row = std::max(Row, Step);
    }
    const isl::set &Domain = R->Where.Block->Domain;
    IsBounded = IsBounded && (maximum(Domain, Offset) || isEmpty(Domain));
  }
  SmallVector<size_t> Order = to_vector(seq(Whole.Refs.size()));
  auto Start = [&](size_t I) { return Whole.Offsets[I].constantTerm(); };
  stable_sort(Order, [&](size_t A, size_t B) { return Start(A) < Start(B); });
  SmallVector<int64_t> Borders;
  for (auto [Low, High] : zip(Order, drop_begin(Order)))
    if (!IsBounded && Row > 0 && (Start(High) / 2 - Start(Low) / 2) / Row >= LeastMemberRows / 2)
      Borders.push_back(Start(High));
  if (Borders.empty())
    return;
  std::vector<Group> Parts(Borders.size() + 1, Group{Whole.Base, {}, Whole.IsFixed});
  for (size_t I = 0; I < Whole.Refs.size(); ++I) {
    Group &Part = Parts[upper_bound(Borders, Start(I)) - Borders.begin()];
    Part.Refs.push_back(Whole.Refs[I]);
    Part.Offsets.push_back(Whole.Offsets[I]);
    Part.RowIndices.emplace_back();
  }
  Groups[Index] = Parts.front();
  Groups.insert(Groups.end(), Parts.begin() + 1, Parts.end());
}

static size_t countEdgeParameters(const Nest &N, const Trace &T) {
  std::set<SymbolId> Found;
  for (auto [Id, S] : enumerate(N.Symbols)) {
    auto IsInAddress = [&](const Ref &R) { return !R.Address.coefficientOf(Id).isZero(); };
    if (S.Kind == Symbol::Derived && any_of(T.Refs, IsInAddress))
      for (SymbolId Parameter : parametersOf(isl::map::from_pw_aff(S.Least).wrap()))
        Found.insert(Parameter);
  }
  return Found.size();
}

MaybeRefusal ShapeFinder::run() {
  if (countEdgeParameters(N, T) > MaxEdgeParameters)
    return limitRefusal("sizes and offsets in clamped or periodic subscripts", MaxEdgeParameters);
  OrRefusal<std::vector<Route>> Routes = findRoutes(N, T);
  if (!Routes)
    return Routes.refusal();
  for (auto [R, Path] : zip(T.Refs, *Routes))
    add(R, std::move(Path));
  for (size_t Index = Groups.size(); Index-- > 0;)
    separateMembers(Index);
  if (Groups.size() > MaxArrays)
    return limitRefusal("arrays", MaxArrays);
  // Arrays are numbered in the order of their first access.
  stable_sort(Groups, [](const Group &A, const Group &B) {
    return A.Refs.front()->Where.At < B.Refs.front()->Where.At;
  });
  for (Group &G : Groups)
    if (MaybeRefusal Reason = shape(G))
      return Reason;
  // Element by element, a `memmove` within one array could read what it has just written.
  for (const Ref &R : T.Refs)
    if (isa<MemMoveInst>(R.Source) && R.Stored && T.Pending[R.Stored->Tag].Read->Target == R.Target)
      return Refusal{"Call", "a memmove shifts '" + nameOf(N, *R.Target) + "' within itself",
                     R.Source->getDebugLoc()};
  return std::nullopt;
}

MaybeRefusal recoverShapes(Nest &N, Trace &T) { return ShapeFinder(N, T).run(); }

} // namespace weft
