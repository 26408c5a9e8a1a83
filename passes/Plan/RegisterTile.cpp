#include "weft/Plan/RegisterTile.h"

using namespace llvm;

namespace weft {
namespace {

constexpr size_t MaxTileOps = 6000;

class TileBuilder {
public:
  TileBuilder(const Nest &N, Pieces Text, RegisterTile &Tile, bool ForMasks)
      : N(N), Text(Text), Tile(Tile), ForMasks(ForMasks) {}
  bool run();

private:
  using Cell = std::pair<unsigned, Point>;
  /// A lane of an operation, or of the value that an instance stores.
  using Lane = std::pair<unsigned, unsigned>;

  void addInstances(unsigned Depth, Instance Partial);
  Cell cellOf(const Access &A, const Instance &I);
  /// Partial results are told apart as cells along a dimension that their array lacks.
  static Point laneStepOf(const Family &F) {
    return F.IsFolded ? Linear::counter(MaxDepth - 1).Coef : F.LaneStep;
  }
  unsigned lanesOf(const Family &F) const { return laneStepOf(F) == Point{} ? 1 : current().Lanes; }
  /// The place of the innermost loop in Instance::At.
  unsigned laneIndex() const { return Text.front().depth() - Tile.StreamDepth - 2; }
  const Instance &current() const { return Tile.Instances[Current]; }
  bool isTransposable(const Family &F, unsigned Lanes) const;

  OpId add(TileOp Op);
  /// Like add, but an equal operation is made only once.
  OpId share(TileOp Op);
  OpId widened(OpId Id, unsigned Lanes);
  OpId value(const Expr *E);
  OpId guard(const Expr *E) { return E && E != Tile.Premise ? value(E) : NoOp; }
  OpId leaf(const Expr &E);
  OpId compute(const Expr &E);
  OpId load(const Expr &Read, Type *Type);
  OpId loadFromMemory(TileOp Load);
  std::optional<Lane> findInRegister(const Cell &C, const Access &A);
  bool arePointsApart();
  bool areStepsApart();
  void store();
  void finishStores();
  void markLive();

  const Nest &N;
  Pieces Text;
  RegisterTile &Tile;
  bool ForMasks;
  unsigned Current = 0;
  DenseMap<const Expr *, OpId> Values;
  DenseMap<std::pair<unsigned, const Access *>, Cell> Origins;
  std::map<SmallVector<int64_t, 16>, OpId> Shared;
  /// Which instance writes each cell last, and what the cells hold so far.
  std::map<Cell, Lane> LastWriter, Stored;
  /// For each instance: its store, and the same value from the iteration before.
  std::vector<OpId> StoreOf, CarriedOf;
};

} // namespace

void TileBuilder::addInstances(unsigned Depth, Instance Partial) {
  const Piece &First = Text.front();
  auto Advanced = [&](int64_t By) {
    Instance Next = Partial;
    (followsStream(First, First.Levels[Depth]) ? Next.StreamAt
                                               : Next.At[Depth - Tile.StreamDepth - 1]) += By;
    return Next;
  };
  if (Depth < First.depth() && First.Levels[Depth].Kind == Role::Unrolled) {
    bool IsDropped = ForMasks && followsStream(First, First.Levels[Depth]);
    for (int64_t I = 0; I < (IsDropped ? 1 : First.Levels[Depth].Width); ++I)
      addInstances(Depth + 1, Advanced(I));
    return;
  }
  Level Lanes = Depth < First.depth() ? First.Levels[Depth] : Level();
  for (unsigned Index = 0; Index < Text.size(); ++Index)
    for (int64_t Start = 0; Start < Lanes.Width; Start += Lanes.VectorWidth) {
      Instance I = Start ? Advanced(Start) : Partial;
      I.Piece = Index;
      I.Lanes = std::min(Lanes.VectorWidth, Lanes.Width - Start);
      const Frame &F = Tile.Frames[Index];
      I.Counters = moved({}, F.Steps[Tile.StreamDepth], I.StreamAt);
      for (unsigned Inner = Tile.StreamDepth + 1; Inner < First.depth(); ++Inner)
        I.Counters = moved(I.Counters, F.Steps[Inner], I.At[Inner - Tile.StreamDepth - 1]);
      Tile.Instances.push_back(I);
    }
}

TileBuilder::Cell TileBuilder::cellOf(const Access &A, const Instance &I) {
  auto [Entry, IsNew] = Origins.try_emplace({I.Piece, &A});
  if (IsNew)
    Entry->second = familyOf(Tile, Text, I.Piece, A);
  auto [Id, Origin] = Entry->second;
  if (const Piece &P = Text.front(); Tile.Families[Id].IsFolded)
    Origin = moved(Origin, laneStepOf(Tile.Families[Id]),
                   followsStream(P, P.Levels.back()) ? I.StreamAt : I.At[laneIndex()]);
  return {Id, moved(Origin, subscriptStep(A, I.Counters), 1)};
}

bool TileBuilder::isTransposable(const Family &F, unsigned Lanes) const {
  auto IsUnit = [&](const Point &Step) {
    return std::abs(F.Where.distance(N, Step).value_or(0)) == 1;
  };
  return Lanes > 1 && isPowerOf2_32(Lanes) && Tile.Window % Lanes == 0 && F.IsCached &&
         F.Leader->isAffine() && F.LaneStep != F.StreamStep && IsUnit(F.StreamStep) &&
         !IsUnit(F.LaneStep);
}

OpId TileBuilder::add(TileOp Op) {
  Op.Users.push_back(Current);
  Tile.Ops.push_back(std::move(Op));
  return Tile.Ops.size() - 1;
}

OpId TileBuilder::share(TileOp Op) {
  const void *What =
      Op.Kind == TileOp::Compute ? Op.Source->Source : static_cast<const void *>(Op.Source);
  SmallVector<int64_t, 16> Key{Op.Kind,
                               Op.Lanes,
                               Op.Guard,
                               Op.Family,
                               reinterpret_cast<intptr_t>(What),
                               reinterpret_cast<intptr_t>(Op.Type)};
  Key.append(Op.Inputs.begin(), Op.Inputs.end());
  Key.append(Op.Picks.begin(), Op.Picks.end());
  if (Op.Memory || Op.Kind == TileOp::Leaf)
    Key.append(Op.Offset.begin(), Op.Offset.end());
  auto [Entry, IsNew] = Shared.try_emplace(std::move(Key), Tile.Ops.size());
  if (IsNew)
    return add(std::move(Op));
  Tile.Ops[Entry->second].Users.push_back(Current);
  return Entry->second;
}

OpId TileBuilder::widened(OpId Id, unsigned Lanes) {
  const TileOp &Op = Tile.Ops[Id];
  if (Op.Lanes == Lanes)
    return Id;
  return share({.Kind = TileOp::Splat,
                .Lanes = Lanes,
                .Type = Op.Type,
                .Inputs = {Id},
                .IsInvariant = Op.IsInvariant});
}

OpId TileBuilder::leaf(const Expr &E) {
  TileOp Op{.Kind = TileOp::Leaf, .Type = E.Type, .Source = &E, .IsInvariant = true};
  const Piece &P = Text[current().Piece];
  const Frame &F = Tile.Frames[current().Piece];
  const Point &LaneStep =
      F.Steps[followsStream(P, P.Levels.back()) ? Tile.StreamDepth : P.depth() - 1];
  if (!E.IsInvariant)
    Op.Picks = {current().Piece};
  for (SymbolId Counter = 0; Counter < MaxDepth && !E.IsInvariant; ++Counter)
    if (E.Formula.mentions([&](SymbolId Id) { return Id == Counter; })) {
      Op.Offset[Counter] = current().Counters[Counter];
      Op.IsInvariant &= F.Steps[Tile.StreamDepth][Counter] == 0;
      Op.Lanes = LaneStep[Counter] != 0 ? current().Lanes : Op.Lanes;
    }
  return share(std::move(Op));
}

OpId TileBuilder::compute(const Expr &E) {
  TileOp Op{.Kind = TileOp::Compute,
            .Type = E.Type,
            .Source = &E,
            .Guard = guard(E.Guard),
            .IsInvariant = true};
  for (const Expr *Operand : E.Operands)
    Op.Inputs.push_back(value(Operand));
  for (OpId Id : concat<const OpId>(Op.Inputs, ArrayRef(&Op.Guard, Op.Guard != NoOp))) {
    Op.Lanes = std::max(Op.Lanes, Tile.Ops[Id].Lanes);
    Op.IsInvariant &= Tile.Ops[Id].IsInvariant;
  }
  // A constant stays scalar, since it may be a callee, a field number or a flag.
  for (auto [Id, Operand] : zip(Op.Inputs, E.Operands))
    if (Operand->Kind != Expr::External || !isa<Constant>(Operand->Source) ||
        Operand->Type->isFloatingPointTy())
      Id = widened(Id, Op.Lanes);
  return share(std::move(Op));
}

OpId TileBuilder::loadFromMemory(TileOp Load) {
  const Family &F = Tile.Families[Load.Family];
  if (Load.Guard != NoOp || !isTransposable(F, Load.Lanes))
    return share(std::move(Load));
  unsigned Step = current().StreamAt % Load.Lanes;
  Load.Kind = TileOp::LoadBlock;
  Load.Offset = moved(Load.Offset, F.StreamStep, -int64_t(Step));
  return share({.Kind = TileOp::Column,
                .Lanes = Load.Lanes,
                .Type = Load.Type,
                .Inputs = {share(Load)},
                .Picks = {Step}});
}

std::optional<TileBuilder::Lane> TileBuilder::findInRegister(const Cell &C, const Access &A) {
  if (auto Known = Stored.find(C); Known != Stored.end())
    return Known->second;
  const Family &F = Tile.Families[C.first];
  auto Writer = LastWriter.find({C.first, moved(C.second, F.StreamStep, Tile.Window)});
  if (Writer == LastWriter.end() || F.IsTemporary || (ForMasks && F.StreamStep != Point{}))
    return std::nullopt;
  auto [Index, Pick] = Writer->second;
  const Instance &I = Tile.Instances[Index];
  if (CarriedOf[Index] == NoOp) {
    Point Offset = cellOf(*Text[I.Piece].Source->Write, I).second;
    CarriedOf[Index] = add({.Kind = TileOp::Carried,
                            .Lanes = laneStepOf(F) == Point{} ? 1 : I.Lanes,
                            .Type = A.Type,
                            .Memory = Text[I.Piece].Source->Write,
                            .Family = C.first,
                            .Offset = moved(Offset, F.StreamStep, -Tile.Window)});
  }
  Tile.Ops[CarriedOf[Index]].Users.push_back(Current);
  if (!is_contained(Tile.Ops[CarriedOf[Index]].Picks, Pick))
    Tile.Ops[CarriedOf[Index]].Picks.push_back(Pick);
  return Lane{CarriedOf[Index], Pick};
}

OpId TileBuilder::load(const Expr &Read, Type *Type) {
  const Access &A = *Read.Read;
  auto [Id, Offset] = cellOf(A, current());
  const Family &F = Tile.Families[Id];
  TileOp Load{.Kind = TileOp::Load,
              .Lanes = lanesOf(F),
              .Type = Type,
              .Guard = F.IsTemporary ? NoOp : guard(Read.Guard),
              .Memory = &A,
              .Family = Id,
              .Offset = Offset};
  Load.IsInvariant = F.IsCached && (A.Address || F.StreamStep == Point{});
  if (A.Address) {
    Load.Inputs = {value(A.Address)};
    Load.Lanes = 1;
  }
  for (OpId Input : concat<const OpId>(Load.Inputs, ArrayRef(&Load.Guard, Load.Guard != NoOp))) {
    Load.Lanes = std::max(Load.Lanes, Tile.Ops[Input].Lanes);
    Load.IsInvariant &= Tile.Ops[Input].IsInvariant;
  }
  if (!F.IsCached)
    return add(std::move(Load));
  if (!F.IsWritten)
    return loadFromMemory(std::move(Load));

  SmallVector<std::optional<Lane>, 16> Found;
  for (unsigned I = 0; I < Load.Lanes; ++I)
    Found.push_back(findInRegister({Id, moved(Offset, laneStepOf(F), I)}, A));
  size_t Missing = count(Found, std::nullopt);
  if (Missing == Load.Lanes && !F.IsTemporary)
    return loadFromMemory(std::move(Load));
  TileOp Shuffle{.Kind = TileOp::Shuffle, .Lanes = Load.Lanes, .Type = Type};
  bool IsWhole = true;
  for (auto [I, Source] : enumerate(Found)) {
    if (!Source && F.IsTemporary)
      return leaf(*N.Exprs.external(Constant::getNullValue(Type)));
    if (!Source && Missing > 2) {
      Source = {loadFromMemory(Load), I};
    } else if (!Source) {
      TileOp One = Load;
      One.Lanes = 1;
      One.Offset = moved(Offset, F.LaneStep, int64_t(I));
      Source = {share(std::move(One)), 0};
    }
    Shuffle.Inputs.push_back(Source->first);
    Shuffle.Picks.push_back(Source->second);
    IsWhole &= Source->first == Shuffle.Inputs.front() && Source->second == I;
  }
  return IsWhole && Tile.Ops[Shuffle.Inputs.front()].Lanes == Load.Lanes
             ? Shuffle.Inputs.front()
             : share(std::move(Shuffle));
}

OpId TileBuilder::value(const Expr *E) {
  if (auto Known = Values.find(E); Known != Values.end())
    return Known->second;
  const Expr *Read = Text[current().Piece].readFor(E);
  OpId Id = Read                                       ? load(*Read, E->Type)
            : E->IsInvariant || E->Kind == Expr::Index ? leaf(*E)
                                                       : compute(*E);
  return Values[E] = Id;
}

void TileBuilder::store() {
  const Statement &S = *Text[current().Piece].Source;
  auto [Id, Offset] = cellOf(*S.Write, current());
  const Family &F = Tile.Families[Id];
  TileOp Store{.Kind = TileOp::Store,
               .Lanes = current().Lanes,
               .Type = S.Value->Type,
               .Guard = guard(S.Predicate),
               .Memory = S.Write,
               .Family = Id,
               .Offset = Offset};
  Store.Inputs = {widened(value(S.Value), Store.Lanes)};
  if (S.Write->Address)
    Store.Inputs.push_back(value(S.Write->Address));
  Store.IsInvariant = F.IsCached && F.StreamStep == Point{};
  if (F.IsTemporary && Store.Guard != NoOp)
    if (auto Old = Stored.find({Id, Offset}); Old != Stored.end()) {
      ExprPool &Pool = N.Exprs;
      Store.Inputs[0] =
          add({.Kind = TileOp::Compute,
               .Lanes = Store.Lanes,
               .Type = Store.Type,
               .Source = Pool.select(S.Predicate, S.Value, Pool.load(*S.Write)),
               .Inputs = {widened(Store.Guard, Store.Lanes), Store.Inputs[0], Old->second.first}});
    }
  for (unsigned I = 0; I < Store.Lanes && F.IsCached; ++I)
    Stored[{Id, moved(Offset, laneStepOf(F), I)}] = {Store.Inputs[0], I};
  StoreOf.push_back(add(std::move(Store)));
}

/// Drops stores that a later one overwrites, and gathers those across the lanes into blocks.
void TileBuilder::finishStores() {
  std::vector<unsigned> LastLanes(Tile.Instances.size());
  for (const auto &[C, Writer] : LastWriter)
    ++LastLanes[Writer.first];
  std::vector<bool> Overlaps(Tile.Families.size());
  for (auto [Index, Id] : enumerate(StoreOf)) {
    TileOp &Store = Tile.Ops[Id];
    const Family &F = Tile.Families[Store.Family];
    Store.IsLive = !F.IsTemporary && (!F.IsCached || LastLanes[Index] > 0);
    Overlaps[Store.Family] = Overlaps[Store.Family] || LastLanes[Index] != Store.Lanes ||
                             !isTransposable(F, Store.Lanes);
    if (CarriedOf[Index] != NoOp)
      Tile.Ops[CarriedOf[Index]].Next = Store.Inputs[0];
  }
  std::map<std::tuple<unsigned, Point, int64_t>, OpId> Blocks;
  for (auto [I, Id] : zip(Tile.Instances, StoreOf)) {
    TileOp Store = Tile.Ops[Id];
    if (!Store.IsLive || Overlaps[Store.Family])
      continue;
    Tile.Ops[Id].IsLive = false;
    auto [Entry, IsNew] =
        Blocks.try_emplace({I.Piece, I.At, I.StreamAt / Store.Lanes}, Tile.Ops.size());
    Store.Kind = TileOp::StoreBlock;
    if (IsNew)
      Tile.Ops.push_back(Store);
    else
      Tile.Ops[Entry->second].Inputs.push_back(Store.Inputs[0]);
  }
}

void TileBuilder::markLive() {
  SmallVector<OpId> Work;
  for (auto [Id, Op] : enumerate(Tile.Ops)) {
    bool SetsErrno = Op.Kind == TileOp::Compute && Op.Source->Kind == Expr::Op &&
                     Op.Source->instruction().mayWriteToMemory();
    if (std::exchange(Op.IsLive, false) || SetsErrno)
      Work.push_back(Id);
  }
  while (!Work.empty())
    if (OpId Id = Work.pop_back_val(); Id != NoOp && !std::exchange(Tile.Ops[Id].IsLive, true)) {
      append_range(Work, Tile.Ops[Id].Inputs);
      Work.append({Tile.Ops[Id].Guard, Tile.Ops[Id].Next});
    }
}

/// Whether no cell that is kept in a register is shared by two points of the tile. The dependences
/// do not tell: they leave out the points that a mask turns off.
bool TileBuilder::arePointsApart() {
  std::map<Cell, Point> Owners;

  for (const Instance &I : Tile.Instances)
    for (const Access *A : Text[I.Piece].Source->accesses()) {
      auto [Id, Offset] = cellOf(*A, I);
      const Family &F = Tile.Families[Id];
      Point At = I.At;
      for (unsigned Pick = 0; Pick < I.Lanes && F.IsCached && F.IsWritten;
           ++Pick, ++At[laneIndex()])
        if (F.IsFolded ||
            Owners.try_emplace({Id, moved(Offset, F.LaneStep, Pick)}, At).first->second != At)
          return false;
    }
  return true;
}

/// Whether each step of the stream has a column of its own in every written family.
bool TileBuilder::areStepsApart() {
  std::map<unsigned, int64_t> Columns;
  for (const Instance &I : Tile.Instances)
    for (const Access *A : Text[I.Piece].Source->accesses()) {
      auto [Id, Offset] = cellOf(*A, I);
      const Family &F = Tile.Families[Id];
      int64_t Column = Linear{F.StreamStep}.along(moved(Offset, F.StreamStep, -I.StreamAt));
      if (F.IsCached && F.IsWritten &&
          (F.StreamStep == Point{} || Columns.try_emplace(Id, Column).first->second != Column))
        return false;
    }
  return true;
}

bool TileBuilder::run() {
  const Piece &First = Text.front();
  size_t Points = Text.size();
  for (const Level &L : drop_begin(First.Levels, Tile.StreamDepth + 1))
    Points *= divideCeil(L.Width, L.VectorWidth);
  if (Points > MaxTileOps / 4 || First.depth() - Tile.StreamDepth > MaxDepth)
    return false;
  Tile.Window = ForMasks ? 1 : First.Levels[Tile.StreamDepth].Width;
  addInstances(Tile.StreamDepth + 1, {});
  if (ForMasks && !arePointsApart())
    return false;
  Tile.AreStepsApart = First.Levels.back().Kind == Role::Lanes &&
                       followsStream(First, First.Levels.back()) && areStepsApart();
  CarriedOf.assign(Tile.Instances.size(), NoOp);
  for (auto [Index, I] : enumerate(Tile.Instances)) {
    auto [Id, Offset] = cellOf(*Text[I.Piece].Source->Write, I);
    const Family &F = Tile.Families[Id];
    // All lanes may name one cell with no dependence, if only one of them ever runs.
    if ((F.IsCached || Text[I.Piece].Source->Reduction) && I.Lanes > 1 && laneStepOf(F) == Point{})
      return false;
    for (unsigned Pick = 0; Pick < I.Lanes && F.IsCached; ++Pick)
      LastWriter[{Id, moved(Offset, laneStepOf(F), Pick)}] = {Index, Pick};
  }
  for (Current = 0; Current < Tile.Instances.size(); ++Current) {
    Values.clear();
    store();
    if (Tile.Ops.size() > MaxTileOps)
      return false;
  }
  finishStores();
  markLive();
  return true;
}

std::optional<RegisterTile> buildRegisterTile(const Nest &N, Pieces Text, bool ForMasks) {
  std::optional<RegisterTile> Tile = findFamilies(N, Text);
  return Tile && TileBuilder(N, Text, *Tile, ForMasks).run() ? std::move(Tile) : std::nullopt;
}

} // namespace weft
