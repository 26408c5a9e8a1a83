// Recovers arrays and subscripts: each address becomes base + sum of stride * subscript.
//
// Any such split gives the right addresses. It gives the right dependences only if different
// subscripts name different cells, and the guard checks that from the ranges of the subscripts.
#include "Delinearize.h"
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
  std::optional<RowTable> Rows;
  bool IsFixed = false;
  std::vector<Ref *> Refs = {};
  /// For each reference: its bytes past the base, and its row's place in the table.
  std::vector<Poly> Offsets = {}, RowIndices = {};
};

class ShapeFinder {
public:
  ShapeFinder(Nest &N, Trace &T) : N(N), T(T) {}
  MaybeRefusal run();

private:
  Poly termsOfKind(const Poly &P, Symbol::KindType Kind) const {
    return P.termsWith([&](SymbolId Id) { return N.Symbols[Id].Kind == Kind; });
  }
  bool isWritten(const Ref &Table) const;
  bool isSurelyRead(const Poly &Base, const Poly &Place, Type *Entry, const isl::set &Domain) const;
  bool addThroughTable(Ref &R);
  bool addToKnownTable(Ref &R, const Poly &Base);
  void add(Ref &R, const Poly &Base, const std::optional<RowTable> &Rows, Poly Offset, Poly Row);
  void equateRowLengths(Group &G);
  void separateMembers(size_t Index);
  MaybeRefusal shape(Group &G);
  void setSubscripts(Ref &R, ArrayRef<Poly> Subscripts, int64_t Cells);

  Nest &N;
  Trace &T;
  std::deque<Group> Groups;
};

} // namespace

bool ShapeFinder::isWritten(const Ref &Table) const {
  return any_of(T.Refs, [&](const Ref &Other) {
    return Other.Stored && termsOfKind(Other.Address, Symbol::Pointer) ==
                               termsOfKind(Table.Address, Symbol::Pointer);
  });
}

/// Whether the nest reads, whatever the data, each entry that \p Place names in \p Domain.
/// Only then may the guard read them too.
bool ShapeFinder::isSurelyRead(const Poly &Base, const Poly &Place, Type *Entry,
                               const isl::set &Domain) const {
  auto IsPlain = [&](const Poly &P) {
    return hasSmallCoefficients(P) && P == termsOfKind(P, Symbol::Counter) +
                                               termsOfKind(P, Symbol::Parameter) + P.constantTerm();
  };
  if (!IsPlain(Place))
    return false;
  isl::set Unread = valuesOf(Domain.intersect_params(N.Context), Place);
  for (const Ref &Other : T.Refs)
    if (Other.Type == Entry && Other.sureBlock().IsExact && IsPlain(Other.Address - Base))
      Unread = Unread.subtract(valuesOf(Other.sureBlock().Domain, Other.Address - Base));
  return isEmpty(Unread);
}

void ShapeFinder::add(Ref &R, const Poly &Base, const std::optional<RowTable> &Rows, Poly Offset,
                      Poly Row) {
  auto Key = [](const std::optional<RowTable> &Table) {
    return transformOptional(Table, [](const RowTable &X) {
      return std::tuple(X.Address, X.StrideBytes, X.EntryType, X.IsUnsigned, X.Scale);
    });
  };
  auto Known = find_if(Groups, [&](const Group &G) {
    return G.Base == Base && G.IsFixed == R.IsFixed && Key(G.Rows) == Key(Rows);
  });
  Group &G = Known != Groups.end() ? *Known : Groups.emplace_back(Group{Base, Rows, R.IsFixed});
  G.Refs.push_back(&R);
  G.Offsets.push_back(std::move(Offset));
  G.RowIndices.push_back(std::move(Row));
}

/// Handles `rows[i][j]` and `a[pick[i]][j]`: one loaded value picks a row that loops then walk.
bool ShapeFinder::addThroughTable(Ref &R) {
  Poly Picked = termsOfKind(R.Address, Symbol::Opaque);
  if (Picked.isZero())
    return false;
  SymbolId Id = *find_if(Picked.terms().front().first,
                         [&](SymbolId S) { return N.Symbols[S].Kind == Symbol::Opaque; });
  Poly Scale = Picked.coefficientOf(Id), Base = termsOfKind(R.Address, Symbol::Pointer);
  auto Entry = T.LoadedSymbols.find(Id);
  auto IsNotParameter = [&](SymbolId S) { return N.Symbols[S].Kind != Symbol::Parameter; };
  if (Entry == T.LoadedSymbols.end() || Picked != Scale * Poly::symbol(Id) ||
      Scale.mentions(IsNotParameter))
    return false;
  const auto &[Address, Loads] = Entry->second;
  const Ref &Table = *Loads.front();
  Poly TableBase = termsOfKind(Address, Symbol::Pointer), Place = Address - TableBase;
  Poly Moving = termsOfKind(Place, Symbol::Counter), Offset = R.Address - Picked - Base;
  bool IsPointer = Table.Type->isPointerTy();
  // A table with one entry for each access would cost as much to inspect as the nest does to run.
  auto IsDeeper = [&](const Ref &X) { return X.Where.Block->depth() > Moving.terms().size(); };
  bool IsReused = IsPointer ? any_of(T.Refs, IsDeeper)
                            : IsDeeper(R) && !termsOfKind(Offset, Symbol::Counter).isZero();
  if (!IsReused || Moving.degree() != 1 || TableBase.terms().size() != 1 ||
      (Place - Moving).mentions(IsNotParameter) || Base.terms().size() != (IsPointer ? 0 : 1) ||
      isWritten(Table) || Moving.content() < N.bytesOf(Table.Type))
    return false;
  if ((Loads.size() > 1 || !Table.Where.Block->IsExact) &&
      !isSurelyRead(TableBase, Place, Table.Type, R.Where.Block->Domain))
    return false;

  // The guard would find that such rows overlap the same array's other references.
  if (!IsPointer && any_of(T.Refs, [&](const Ref &Other) {
        return (R.Stored || Other.Stored) && termsOfKind(Other.Address, Symbol::Pointer) == Base &&
               termsOfKind(Other.Address, Symbol::Opaque).isZero();
      }))
    return false;

  int64_t Stride = Moving.content(), Constant = Place.constantTerm();
  Poly Row = Moving.dividedBy(Stride) + divideFloorSigned(Constant, Stride);
  for (const auto &[Symbols, Coefficient] : Place.terms())
    if (Symbols.size() == 1 && !IsNotParameter(Symbols[0]) && Coefficient % Stride == 0)
      Row = Row + Poly(Symbols, Coefficient / Stride);
  Poly Rest = Place - Row * Stride;
  for (Ref *Load : Loads)
    Load->IsFixed = true;
  add(R, Base, RowTable{TableBase + Rest, Stride, Table.Type, N.Symbols[Id].IsUnsigned, Scale},
      Offset, Row);
  return true;
}

/// Handles `rows[0][j]` beside `rows[i][j]`. As an array of its own, that row would overlap the
/// rest.
bool ShapeFinder::addToKnownTable(Ref &R, const Poly &Base) {
  const Expr *Pointer = N.Symbols[Base.terms().front().first.front()].Value;
  auto Earlier = T.EarlierLoads.find(Pointer);
  bool IsHoisted = Pointer->Kind == Expr::Hoisted;
  if (!IsHoisted && Earlier == T.EarlierLoads.end())
    return false;
  const Poly &Entry = IsHoisted ? Pointer->Formula : Earlier->second;
  auto Known = find_if(Groups, [&](const Group &G) {
    return G.Rows && G.Base.isZero() && (Entry - G.Rows->Address).degree() <= 1 &&
           (Entry - G.Rows->Address).content() % G.Rows->StrideBytes == 0 &&
           pointerPart(N, Entry) == pointerPart(N, G.Rows->Address);
  });
  if (Known == Groups.end() || R.IsFixed || !termsOfKind(R.Address, Symbol::Opaque).isZero() ||
      !isSurelyRead(pointerPart(N, Entry), Entry - pointerPart(N, Entry), Pointer->Type,
                    universe(N.isl(), T.Dimensions)))
    return false;
  if (!IsHoisted) {
    const Expr *Reloaded = N.Exprs.get({.Kind = Expr::Hoisted,
                                        .Type = Pointer->Type,
                                        .Source = Pointer->Source,
                                        .Formula = Entry});
    if (none_of(N.HoistedLoads, [&](const HoistedLoad &H) { return H.MustEqual == Pointer; }))
      N.HoistedLoads.push_back({Reloaded, /*NeedsContext=*/true, Pointer});
  }
  add(R, {}, Known->Rows, R.Address - Base,
      (Entry - Known->Rows->Address).dividedBy(Known->Rows->StrideBytes));
  return true;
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
    Poly Moving = termsOfKind(Offset, Symbol::Counter);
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
  isl::set Equal = N.Context.intersect(whereNonNegative(N.isl(), 0, Gap).params())
                       .intersect(whereNonNegative(N.isl(), 0, Gap * -1).params());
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
  A.Rows = G.Rows;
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
  if (!Found && G.Rows)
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
    if (G.Rows)
      A.Strides.insert(A.Strides.begin(), Poly());
    for (auto [R, Subscripts, Row] : zip(G.Refs, Found->Subscripts, G.RowIndices)) {
      if (G.Rows)
        Subscripts.insert(Subscripts.begin(), Row);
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
    if (Whole.Rows || Offset.degree() > 1 ||
        termsOfKind(Offset, Symbol::Counter) != Offset - Offset.constantTerm())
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
  std::vector<Group> Parts(Borders.size() + 1, Group{Whole.Base, std::nullopt, Whole.IsFixed});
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
  SmallPtrSet<const Ref *, 8> Done;
  for (Ref &R : T.Refs)
    if (addThroughTable(R))
      Done.insert(&R);
  for (Ref &R : T.Refs) {
    Poly Base = termsOfKind(R.Address, Symbol::Pointer);
    if (Done.contains(&R))
      continue;
    if (Base.terms().size() != 1 || Base.degree() != 1 || Base.terms().front().second != 1) {
      std::string Name = findArrayName(*R.Source, nullptr);
      return Refusal{"Pointer",
                     (Name.empty() ? "a pointer" : "the pointer behind '" + Name + "'") +
                         " changes in the nest in a way that is not a step or a table of rows; "
                         "index one array instead",
                     R.Source->getDebugLoc()};
    }
    if (!addToKnownTable(R, Base))
      add(R, Base, std::nullopt, R.Address - Base, {});
  }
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
