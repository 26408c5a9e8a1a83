// Handles `rows[i][j]`, `planes[i][j][k]` and `a[pick[i]][j]`: loaded values pick a row that loops
// then walk. The guard reads the same entries, so the nest must surely read each of them.
#include "Routes.h"
#include "weft/Support/SourceNames.h"

using namespace llvm;

namespace weft {
namespace {

class RouteFinder {
public:
  RouteFinder(Nest &N, Trace &T) : N(N), T(T) {}
  OrRefusal<std::vector<Route>> run();

private:
  bool isOfParameters(const Poly &P) const {
    return !P.mentions([&](SymbolId Id) { return N.Symbols[Id].Kind != Symbol::Parameter; });
  }
  bool isSurelyRead(const Poly &Base, const Poly &Place, Type *Entry, const isl::set &Domain) const;
  bool isWorthInspecting(const Ref &R, const Route &Path) const;
  int64_t strideOfInnerTables() const;
  void readAgain(const HoistedLoad &Load) {
    if (none_of(N.HoistedLoads,
                [&](const HoistedLoad &H) { return H.MustEqual == Load.MustEqual; }))
      N.HoistedLoads.push_back(Load);
  }
  std::optional<Route> follow(const Ref &R, const Poly &Address, unsigned MostTables);
  std::optional<std::pair<RowTable, Poly>> findKnownEntry(const Poly &Pointer, size_t Tables);

  Nest &N;
  Trace &T;
  std::vector<Route> Routes;
  /// The entries on the route that is being followed.
  SmallVector<const TableEntry *, 2> Entries;
};

} // namespace

static bool isOnePointer(const Poly &Base) {
  return Base.terms().size() == 1 && Base.degree() == 1 && Base.terms().front().second == 1;
}

/// Whether the nest reads, whatever the data, each entry that \p Place names in \p Domain.
bool RouteFinder::isSurelyRead(const Poly &Base, const Poly &Place, Type *Entry,
                               const isl::set &Domain) const {
  auto IsPlain = [&](const Poly &P) {
    return hasSmallCoefficients(P) && isOfParameters(P - termsOfKind(N, P, Symbol::Counter));
  };
  if (!IsPlain(Place))
    return false;
  isl::set Unread = valuesOf(Domain.intersect_params(N.Context), Place);
  for (const Ref &Other : T.Refs)
    if (Other.Type == Entry && Other.sureBlock().IsExact && IsPlain(Other.Address - Base))
      Unread = uncovered(Unread, valuesOf(Other.sureBlock().Domain, Other.Address - Base));
  return isEmpty(Unread);
}

/// A table with one entry for each access would cost as much to inspect as the nest does to run.
bool RouteFinder::isWorthInspecting(const Ref &R, const Route &Path) const {
  size_t Counters = 0;
  for (const Poly &Row : Path.Rows)
    Counters += linearPart(Row).counters();
  auto IsDeeper = [&](const Ref &X) { return X.Where.Block->depth() > Counters; };
  if (Path.Base.isZero())
    return any_of(T.Refs, IsDeeper);
  // The guard would find that picked rows overlap the same array's other references.
  return IsDeeper(R) && !termsOfKind(N, Path.Offset, Symbol::Counter).isZero() &&
         none_of(T.Refs, [&](const Ref &Other) {
           return (R.Stored || Other.Stored) && pointerPart(N, Other.Address) == Path.Base &&
                  termsOfKind(N, Other.Address, Symbol::Opaque).isZero();
         });
}

/// `a[i][0]` does not show the stride of its table, but `a[i][j]` does. Zero if nothing does.
int64_t RouteFinder::strideOfInnerTables() const {
  for (const auto &[Id, Entry] : T.LoadedSymbols)
    if (Poly Moving = termsOfKind(N, Entry.Address, Symbol::Counter);
        Moving.degree() == 1 && pointerPart(N, Entry.Address).isZero())
      return Moving.content();
  return 0;
}

/// The route to \p Address, which \p R goes through.
std::optional<Route> RouteFinder::follow(const Ref &R, const Poly &Address, unsigned MostTables) {
  Poly Picked = termsOfKind(N, Address, Symbol::Opaque), Base = pointerPart(N, Address);
  if (Picked.isZero())
    return isOnePointer(Base) ? std::optional(Route{Base, {}, {}, Address - Base}) : std::nullopt;
  SymbolId Id = *find_if(Picked.terms().front().first,
                         [&](SymbolId S) { return N.Symbols[S].Kind == Symbol::Opaque; });
  Poly Scale = Picked.coefficientOf(Id);
  auto Entry = T.LoadedSymbols.find(Id);
  if (MostTables == 0 || Entry == T.LoadedSymbols.end() || Picked != Scale * Poly::symbol(Id))
    return std::nullopt;
  const Ref &Table = *Entry->second.Loads.front();
  bool IsPointer = Table.Type->isPointerTy();
  if (IsPointer ? Scale != 1 || !Base.isZero() : !isOfParameters(Scale) || !isOnePointer(Base))
    return std::nullopt;
  std::optional<Route> Path = follow(R, Entry->second.Address, IsPointer ? MostTables - 1 : 0);
  bool IsInner = Path && !Path->Tables.empty();
  if (!Path || (IsInner && !Path->Base.isZero()))
    return std::nullopt;

  Poly Place = Path->Offset, Moving = termsOfKind(N, Place, Symbol::Counter);
  int64_t Stride = !Moving.isZero() ? Moving.content() : IsInner ? strideOfInnerTables() : 0;
  bool IsWritten = !IsInner && any_of(T.Refs, [&](const Ref &Other) {
    return Other.Stored && pointerPart(N, Other.Address) == Path->Base;
  });
  if (Moving.degree() > 1 || !isOfParameters(Place - Moving) || IsWritten ||
      Stride < N.bytesOf(Table.Type))
    return std::nullopt;
  if ((Entry->second.Loads.size() > 1 || !Table.Where.Block->IsExact) &&
      !(IsInner ? R.Where.Block->IsExact
                : isSurelyRead(Path->Base, Place, Table.Type, R.Where.Block->Domain)))
    return std::nullopt;
  // A table that was read before the nest may be gone by now, unless the nest reads it too.
  if (!Entry->second.Earlier.empty() && none_of(Entry->second.Loads, [&](const Ref *Load) {
        const TraceBlock &Block = *Load->Where.Block;
        return Block.Loop && Block.IsExact && isSubset(N.Context, Block.Domain.params());
      }))
    return std::nullopt;

  Poly Row = Moving.dividedBy(Stride) + divideFloorSigned(Place.constantTerm(), Stride);
  for (const auto &[Symbols, Coefficient] : Place.terms())
    if (Symbols.size() == 1 && Symbols[0] >= MaxDepth && Coefficient % Stride == 0)
      Row = Row + Poly(Symbols, Coefficient / Stride);
  Path->Tables.push_back(
      {Path->Base + Place - Row * Stride, Stride, Table.Type, N.Symbols[Id].IsUnsigned, Scale});
  Path->Rows.push_back(Row);
  Path->Base = Base;
  Path->Offset = Address - Picked - Base;
  Entries.push_back(&Entry->second);
  return Path;
}

/// Finds `rows[0]`, which is a fixed \p Pointer, in the first table of a route through so many
/// \p Tables. As an array of its own, that row would overlap the rest.
std::optional<std::pair<RowTable, Poly>> RouteFinder::findKnownEntry(const Poly &Pointer,
                                                                     size_t Tables) {
  const Expr *Value = N.Symbols[Pointer.terms().front().first.front()].Value;
  auto Earlier = T.EarlierLoads.find(Value);
  bool IsHoisted = Value->Kind == Expr::Hoisted;
  if (!IsHoisted && Earlier == T.EarlierLoads.end())
    return std::nullopt;
  const Poly &Entry = IsHoisted ? Value->Formula : Earlier->second;
  auto Known = find_if(Routes, [&](const Route &Other) {
    if (Other.Tables.size() != Tables || !Other.Base.isZero())
      return false;
    const RowTable &Table = Other.Tables.front();
    return (Entry - Table.Address).degree() <= 1 &&
           (Entry - Table.Address).content() % Table.StrideBytes == 0 &&
           pointerPart(N, Entry) == pointerPart(N, Table.Address);
  });
  if (Known == Routes.end() || !isSurelyRead(pointerPart(N, Entry), Entry - pointerPart(N, Entry),
                                             Value->Type, universe(N.isl(), T.Dimensions)))
    return std::nullopt;
  if (!IsHoisted)
    readAgain({N.Exprs.get({.Kind = Expr::Hoisted,
                            .Type = Value->Type,
                            .Source = Value->Source,
                            .Formula = Entry}),
               /*NeedsContext=*/true, Value});
  const RowTable &Table = Known->Tables.front();
  return std::pair(Table, (Entry - Table.Address).dividedBy(Table.StrideBytes));
}

OrRefusal<std::vector<Route>> RouteFinder::run() {
  for (const Ref &R : T.Refs) {
    Entries.clear();
    std::optional<Route> Path = follow(R, R.Address, /*MostTables=*/2);
    if (Path && !Path->Tables.empty() && isWorthInspecting(R, *Path)) {
      for (const TableEntry *Entry : Entries) {
        for (Ref *Load : Entry->Loads)
          Load->IsFixed = true;
        for (const HoistedLoad &Again : Entry->Earlier)
          readAgain(Again);
      }
      Routes.push_back(std::move(*Path));
      continue;
    }
    Poly Base = pointerPart(N, R.Address);
    if (!isOnePointer(Base)) {
      std::string Name = findArrayName(*R.Source, nullptr);
      return Refusal{"Pointer",
                     (Name.empty() ? "a pointer" : "the pointer behind '" + Name + "'") +
                         " changes in the nest in a way that is not a step or a table of rows; "
                         "index one array instead",
                     R.Source->getDebugLoc()};
    }
    Routes.push_back({Base, {}, {}, R.Address - Base});
  }

  for (auto [R, Path] : zip(T.Refs, Routes)) {
    bool IsDirect = Path.Tables.empty() && termsOfKind(N, R.Address, Symbol::Opaque).isZero();
    if (R.IsFixed || !(IsDirect || (Path.Tables.size() == 1 && Path.Base.isZero())))
      continue;
    Poly &Start = IsDirect ? Path.Base : Path.Tables.front().Address;
    if (auto Entry = findKnownEntry(pointerPart(N, Start), Path.Tables.size() + 1)) {
      Start = Start - pointerPart(N, Start);
      Path.Tables.insert(Path.Tables.begin(), Entry->first);
      Path.Rows.insert(Path.Rows.begin(), Entry->second);
    }
  }
  return std::move(Routes);
}

OrRefusal<std::vector<Route>> findRoutes(Nest &N, Trace &T) { return RouteFinder(N, T).run(); }

} // namespace weft
