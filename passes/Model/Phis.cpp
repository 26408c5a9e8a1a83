// The polynomials of phis that are not the induction variables of a modelled loop.
#include "Integers.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft {

constexpr size_t MaxReloads = 32;

bool areEqualIn(const Poly &A, const Poly &B, const isl::set &Domain) {
  Poly Gap = A - B;
  if (Gap.degree() == 0 || Domain.is_null())
    return Gap.isValid() && Gap.isZero();
  std::vector<Constraints> Hull = convexParts(isl::set(Domain.affine_hull()));
  if (Hull.size() != 1)
    return false;
  // Each equality gives its innermost counter, or failing that a parameter.
  auto Rank = [](SymbolId Id) { return std::pair(Id < MaxDepth, Id); };
  for (const Poly &Zero : Hull.front()) {
    std::optional<SymbolId> Solved;
    for (const auto &[Symbols, Coefficient] : Zero.terms())
      if (Symbols.size() == 1 && (!Solved || Rank(Symbols[0]) > Rank(*Solved)))
        Solved = Symbols[0];
    if (Solved && Zero.coefficientOf(*Solved) == 1 && is_contained(Hull.front(), Zero * -1))
      Gap = Gap.substitute(*Solved, Poly::symbol(*Solved) - Zero);
  }
  return Gap.isValid() && Gap.isZero();
}

std::optional<Integer> Integers::evaluatePhi(PHINode &Phi) {
  // A bound may be asked for before the walk reaches the inner loop that reloads it. The walk
  // checks this guess when it gets there.
  if (const Loop *L = Loops.getLoopFor(Phi.getParent()); L && L->getHeader() == Phi.getParent()) {
    if (!L->getLoopPredecessor() || Learned.Irregular.contains(&Phi) || !looksInvariant(&Phi, *L))
      return std::nullopt;
    return of(Phi.getIncomingValueForBlock(L->getLoopPredecessor()));
  }
  return evaluateMerge(LiveIncoming(Phi));
}

/// On the path where i is 0, GVN has replaced `i * n` by 0; one formula still serves both.
std::optional<Integer> Integers::evaluateMerge(const Arrivals &Paths) {
  for (const auto &Candidate : Paths) {
    Integer Result = of(Candidate.first);
    if (all_of(Paths, [&](const auto &Path) {
          Integer X = of(Path.first);
          Result.IsSigned &= X.IsSigned;
          Result.IsUnsigned &= X.IsUnsigned;
          Result.addNeeds(X);
          return !has(Result.Value - X.Value, Symbol::Opaque) &&
                 areEqualIn(Result.Value, X.Value, Path.second);
        }))
      return Result;
  }
  return std::nullopt;
}

/// The member or global that \p Phi comes from, if a loop before \p Nest reloads it, as LLVM does
/// with a size after each store that might change it; or null.
static Value *findReloadedCell(PHINode &Phi, const Loop &Nest, const LoopInfo &Loops) {
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(&Phi);
  for (size_t Index = 0; Index < std::min(Sources.size(), MaxReloads); ++Index) {
    if (auto *Merge = dyn_cast<PHINode>(Sources[Index]))
      Sources.insert(Merge->value_op_begin(), Merge->value_op_end());
    auto *Load = dyn_cast<LoadInst>(Sources[Index]);
    const Loop *Earlier = Load ? Loops.getLoopFor(Load->getParent()) : nullptr;
    if (Earlier && !Earlier->contains(&Nest) &&
        isa<Constant, Argument>(Load->getPointerOperand()->stripInBoundsConstantOffsets()))
      return Load->getPointerOperand();
  }
  return nullptr;
}

/// Before the region there are no domains, only the test on each edge.
std::optional<Integer> Integers::evaluateEarlierMerge(PHINode &Phi) {
  // The guard checks that the cell still holds this value.
  if (Value *Cell = findReloadedCell(Phi, *N.Where.Loops.front(), Loops)) {
    EarlierLoads[{of(Cell).Value, Phi.getType()}] = N.Exprs.external(&Phi);
    return std::nullopt;
  }
  if (Phi.getNumIncomingValues() != 2)
    return std::nullopt;
  Arrivals Paths;
  for (auto [From, Incoming] : zip(Phi.blocks(), Phi.incoming_values())) {
    Value *Tested = nullptr;
    BasicBlock *Otherwise = nullptr;
    isl::set &Where = Paths.emplace_back(Incoming, isl::set()).second;
    if (!match(From->getTerminator(),
               m_Br(m_SpecificICmp(CmpInst::ICMP_EQ, m_Value(Tested), m_Zero()),
                    m_SpecificBB(Phi.getParent()), m_BasicBlock(Otherwise))) ||
        Otherwise == Phi.getParent() || !isModelled(Tested->getType()))
      continue;
    if (Integer X = of(Tested); X.IsSigned && X.Needs.empty() && isAffine(X.Value))
      Where = toFunction(X.Value).eq_set(toFunction(0));
  }
  if (all_of(Paths, [](const auto &Path) { return Path.second.is_null(); }))
    return std::nullopt;
  std::optional<Integer> Result = evaluateMerge(Paths);
  auto IsUnavailable = [&](SymbolId Id) {
    const Expr *E = N.Symbols[Id].Value;
    return !E || E->Kind != Expr::External || !Dominators.dominates(E->Source, &Phi);
  };
  if (!Result || Result->Value.mentions(IsUnavailable) ||
      any_of(Result->Needs,
             [&](const RangeNeed &Need) { return Need.Value.mentions(IsUnavailable); }))
    return std::nullopt;
  return Result;
}

/// Relates the counters of an enclosing loop that the model leaves out, such as k and k + 1.
std::optional<Integer> Integers::evaluateOuterCounter(PHINode &Phi) {
  auto StartAndStep = [](PHINode &P) -> std::optional<std::pair<int64_t, int64_t>> {
    BinaryOperator *Next = nullptr;
    Value *Start = nullptr, *Step = nullptr;
    if (!isModelled(P.getType()) || !matchSimpleRecurrence(&P, Next, Start, Step) ||
        Next->getOpcode() != Instruction::Add || !isa<ConstantInt>(Start) ||
        !isa<ConstantInt>(Step))
      return std::nullopt;
    return std::pair(cast<ConstantInt>(Start)->getSExtValue(),
                     cast<ConstantInt>(Step)->getSExtValue());
  };
  auto Own = StartAndStep(Phi);
  if (!Own)
    return std::nullopt;
  // All are expressed by the first of the widest.
  PHINode *Base = nullptr;
  for (PHINode &Other : Phi.getParent()->phis())
    if (auto Its = StartAndStep(Other);
        Its && Its->second == Own->second &&
        (!Base || Other.getType()->getIntegerBitWidth() > Base->getType()->getIntegerBitWidth()))
      Base = &Other;
  if (Base == &Phi)
    return std::nullopt;
  return Integer{of(Base).Value + Own->first - StartAndStep(*Base)->first};
}

bool Integers::looksInvariant(Value *V, const Loop &L) const {
  SmallPtrSet<Value *, 16> Seen;
  // Each value, and whether it is reached from V through phis alone.
  SmallVector<std::pair<Value *, bool>> Work{{V, true}};
  while (!Work.empty()) {
    auto [Next, IsCopy] = Work.pop_back_val();
    auto *I = dyn_cast<Instruction>(Next);
    if (!I || !L.contains(I))
      continue;
    if ((isa<PHINode>(I) && !IsCopy) || isa<CallBase>(I) || Learned.Unhoistable.contains(I))
      return false;
    if (Seen.insert(I).second)
      for (Value *Operand : I->operands())
        Work.emplace_back(Operand, isa<PHINode>(I));
  }
  return true;
}

} // namespace weft
