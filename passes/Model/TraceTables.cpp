// Finds the table entry behind each row pointer or row number.
//
// GVN passes `rows[i]` on to the next iteration in place of `rows[i - 1]`, and reloads it after a
// store that might have changed it. Both leave a phi, which still equals one entry of the table.
#include "Tracer.h"

using namespace llvm;

namespace weft {

constexpr unsigned MaxPhiNesting = 4;

const TraceLoop *Tracer::loopWithHeader(const BasicBlock *Block) const {
  for (const TraceLoop &Loop : reverse(T.Loops))
    if (Loop.Model->Source && Loop.Model->Source->getHeader() == Block)
      return &Loop;
  return nullptr;
}

/// The address that \p V comes from on some path.
std::optional<Poly> Tracer::guessAddress(Value *V, unsigned Nesting) {
  if (const Ref *Read = Loads.lookup(V))
    return Read->Address;
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || !Walked.contains(Phi->getParent()) || Nesting > MaxPhiNesting)
    return std::nullopt;
  if (const TraceLoop *Loop = loopWithHeader(Phi->getParent())) {
    SymbolId Counter = Loop->Model->Depth;
    auto *Next = Phi->getIncomingValueForBlock(Loop->Model->Source->getLoopLatch());
    if (const Ref *Read = Loads.lookup(Next))
      return Read->Address.substitute(Counter, Poly::symbol(Counter) - 1);
    BasicBlock *Before = Loop->Model->Source->getLoopPredecessor();
    return Before ? guessAddress(Phi->getIncomingValueForBlock(Before), Nesting + 1) : std::nullopt;
  }
  // A path that only i = 0 takes has the address without its counter.
  std::optional<Poly> Best;
  for (const auto &Path : Ints.LiveIncoming(*Phi))
    if (!Best || Ints.isInvariant(*Best))
      Best = guessAddress(Path.first, Nesting + 1);
  return Best;
}

/// Whether \p V comes from \p Address on every path, supposing the same of the phis under way.
bool Tracer::comesFrom(Value *V, const Instruction &User, const Poly &Address, TableEntry &Entry,
                       DenseMap<Value *, Poly> &Supposed) {
  // Past its loop, a counter in the address would be taken for another loop's.
  const auto *I = dyn_cast<Instruction>(V);
  const Loop *Own = I ? Facts.Loops.getLoopFor(I->getParent()) : nullptr;
  if (Own && !Own->contains(&User))
    return false;
  if (auto [Known, IsNew] = Supposed.try_emplace(V, Address); !IsNew)
    return Known->second == Address;
  if (Ref *Read = Loads.lookup(V)) {
    Entry.Loads.push_back(Read);
    return Read->Address == Address;
  }
  if (auto *Load = dyn_cast<LoadInst>(V); Load && !Inside.contains(Load->getParent())) {
    Integer Its = Ints.of(Load->getPointerOperand());
    if (!Load->isSimple() || Its.Value != Address || !Its.Needs.empty())
      return false;
    Entry.Earlier.push_back(
        {N.Exprs.get(
             {.Kind = Expr::Hoisted, .Type = Load->getType(), .Source = Load, .Formula = Address}),
         /*NeedsContext=*/true, N.Exprs.external(Load)});
    // As a reference of the nest, it is among the cells that the guard protects.
    Entry.Loads.push_back(
        &addRef(*Load, Load->getPointerOperand(), Load->getType(), &T.Blocks.front()));
    return true;
  }
  auto *Phi = dyn_cast<PHINode>(V);
  if (!Phi || !Walked.contains(Phi->getParent()))
    return false;
  const TraceLoop *Loop = loopWithHeader(Phi->getParent());
  if (!Loop)
    return all_of(Ints.LiveIncoming(*Phi), [&](const auto &Path) {
      const Ref *Read = Loads.lookup(Path.first);
      bool IsSameCell = Read && areEqualIn(Read->Address, Address, Path.second);
      return comesFrom(Path.first, *Phi, IsSameCell ? Read->Address : Address, Entry, Supposed);
    });
  SymbolId Counter = Loop->Model->Depth;
  return Loop->Model->Period == 1 && all_of(Phi->incoming_values(), [&](Use &Incoming) {
           bool IsBackEdge = Loop->Model->Source->contains(Phi->getIncomingBlock(Incoming));
           Poly Then = IsBackEdge ? Poly::symbol(Counter) + 1 : Loop->Start;
           return comesFrom(Incoming, *Phi, Address.substitute(Counter, Then), Entry, Supposed);
         });
}

/// Looks at the new symbols of \p Within, or of the region, before another phase replaces its
/// loads.
void Tracer::findTableEntries(const Loop *Within) {
  for (const auto &[Id, Opaque] : Ints.OpaqueValues) {
    if ((Within && !Within->contains(cast<Instruction>(Opaque))) || !Examined.insert(Id).second)
      continue;
    auto *Widened = dyn_cast<ZExtInst>(Opaque);
    N.Symbols[Id].IsUnsigned = Widened != nullptr;
    Value *Loaded = Widened ? Widened->getOperand(0) : Opaque;
    std::optional<Poly> Address = guessAddress(Loaded, 0);
    TableEntry Entry;
    DenseMap<Value *, Poly> Supposed;
    if (Address &&
        comesFrom(Loaded, *cast<Instruction>(Opaque), Entry.Address = *Address, Entry, Supposed))
      T.LoadedSymbols[Id] = std::move(Entry);
  }
}

/// The load of the word before \p End's, if the two pointers are compared or subtracted.
static LoadInst *findRowStart(LoadInst &End) {
  SmallVector<User *> Users(End.users());
  for (User *U : End.users())
    if (isa<PtrToIntInst>(U))
      append_range(Users, U->users());
  erase_if(Users, [](const User *U) { return !isa<ICmpInst, SubOperator>(U); });
  for (User *U : Users)
    for (Value *Operand : U->operands()) {
      auto *Cast = dyn_cast<PtrToIntInst>(Operand);
      auto *Start = dyn_cast<LoadInst>(Cast ? Cast->getOperand(0) : Operand);
      const DataLayout &Layout = End.getDataLayout();
      if (Start && Start->getParent() == End.getParent() && Start->getType() == End.getType() &&
          End.getPointerOperand()->getPointerOffsetFrom(Start->getPointerOperand(), Layout) ==
              int64_t(Layout.getPointerSize()))
        return Start;
    }
  return nullptr;
}

/// `a[i].size()` is taken to be the size of the first row that the nest reads.
std::optional<Integer> Tracer::rowEndOf(LoadInst &End) {
  LoadInst *Start = Learned.Unhoistable.contains(&End) ? nullptr : findRowStart(End);
  if (!Start)
    return std::nullopt;
  Integer Address = Ints.of(Start->getPointerOperand());
  Poly First = Address.Value;
  for (const TraceLoop *Loop = Current->Loop; Loop; Loop = Loop->Parent)
    First = First.substitute(Loop->Model->Depth, Loop->Start);
  if (First == Address.Value || !Ints.isInvariant(First) || !Address.Needs.empty())
    return std::nullopt;
  auto Hoist = [&](LoadInst *Load, const Poly &From) {
    return N.Exprs.get(
        {.Kind = Expr::Hoisted, .Type = Load->getType(), .Source = Load, .Formula = From});
  };
  const Expr *FirstStart = Hoist(Start, First),
             *FirstEnd = Hoist(&End, First + N.layout().getPointerSize());
  Poly Length = Ints.parameter(FirstEnd).Value - Ints.parameter(FirstStart).Value;
  RowEnds.push_back({Start, &End, Address.Value, Length, FirstStart, FirstEnd});
  return Integer{Ints.of(Start).Value + Length, true};
}

/// The guard reads the first row's ends and then every row's, so the nest must surely do so too.
bool Tracer::assumeEvenRows(const RowEnd &Row) {
  const TraceBlock *Block = nullptr;
  for (Ref &R : T.Refs) {
    if (R.Stored && pointerPart(N, R.Address) == pointerPart(N, Row.Address))
      return false;
    if (R.Source == Row.Start && R.Address == Row.Address)
      Block = R.Where.Block;
    R.IsFixed |= R.Source == Row.Start || R.Source == Row.End;
  }
  Poly Moving = Ints.varyingPart(Row.Address), Gone = Row.Address - Row.FirstStart->Formula;
  if (!Block || !Block->IsExact || !Ints.isAffine(Gone) || !Ints.isIndex(Gone))
    return false;
  int64_t Stride = Moving.content();
  isl::set Rows =
      valuesOf(Block->Domain, Moving.dividedBy(Stride)).intersect_params(N.Context).coalesce();
  isl::set AtFirst = Block->Domain.intersect(Tests.whereNonNegative(Gone))
                         .intersect(Tests.whereNonNegative(Gone * -1));
  if (!Assumed.assumeEmpty(AtFirst.params().complement()) ||
      !isEqual(Rows, isl::set(Rows.remove_divs().simple_hull()).intersect_params(Rows.params())))
    return false;
  for (const Expr *Value : {Row.FirstStart, Row.FirstEnd})
    if (none_of(N.HoistedLoads, [&](const HoistedLoad &H) { return H.Value == Value; }))
      N.HoistedLoads.push_back({Value, /*NeedsContext=*/true});
  N.EqualLengths.push_back({Row.Address - Moving, Stride, Rows, Row.LengthBytes});
  return true;
}

void Tracer::settleRowEnds() {
  for (const RowEnd &Row : RowEnds)
    if (!Learned.WalkAgain && !assumeEvenRows(Row))
      Learned.WalkAgain |= Learned.Unhoistable.insert(Row.End).second;
}

} // namespace weft
