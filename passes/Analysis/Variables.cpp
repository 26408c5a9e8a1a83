// The values that a loop carries in registers, and which of them are reductions.
#include "Reporting.h"
#include "weft/Support/Compatibility.h"
#include "weft/Support/SourceNames.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace weft {

bool isReadIn(const PHINode &Phi, const Loop &L) {
  return any_of(Phi.users(),
                [&](const User *U) { return U != &Phi && L.contains(cast<Instruction>(U)); });
}

bool isCounter(const PHINode &Phi, const ReportContext &Context) {
  if (!Context.Evolution.isSCEVable(Phi.getType()))
    return false;
  const auto *Sequence =
      dyn_cast<SCEVAddRecExpr>(Context.Evolution.getSCEV(const_cast<PHINode *>(&Phi)));
  return Sequence && Sequence->isAffine() && Sequence->getLoop()->getHeader() == Phi.getParent();
}

/// Unoptimized IR computes one expression once for each time that the source spells it.
static bool areSameValue(const Value *A, const Value *B, unsigned Budget = 8) {
  const auto *X = dyn_cast<Instruction>(A), *Y = dyn_cast<Instruction>(B);
  if (A == B || !X || !Y || Budget == 0 || isa<PHINode, CallBase, AllocaInst>(X) ||
      !X->isSameOperationAs(Y))
    return A == B;
  if (isa<LoadInst>(X)) {
    if (X->getParent() == Y->getParent() ? Y->comesBefore(X)
                                         : X->getParent()->getSinglePredecessor() == Y->getParent())
      std::swap(X, Y);
    bool IsOneBlock = X->getParent() == Y->getParent();
    auto Writes = [](auto Begin, auto End) {
      return std::any_of(Begin, End, std::mem_fn(&Instruction::mayWriteToMemory));
    };
    if (IsOneBlock ? Writes(X->getIterator(), Y->getIterator())
                   : Y->getParent()->getSinglePredecessor() != X->getParent() ||
                         Writes(X->getIterator(), X->getParent()->end()) ||
                         Writes(Y->getParent()->begin(), Y->getIterator()))
      return false;
  }
  return all_of(zip(X->operands(), Y->operands()), [&](const auto &Pair) {
    return areSameValue(std::get<0>(Pair), std::get<1>(Pair), Budget - 1);
  });
}

bool haveSameCell(const Instruction &A, const Instruction &B) {
  return getLoadStoreType(&A) == getLoadStoreType(&B) &&
         areSameValue(getLoadStorePointerOperand(&A), getLoadStorePointerOperand(&B));
}

/// The operator by which \p I combines its operand number \p Held with the others, or null.
static const char *operatorOf(const Instruction &I, unsigned Held) {
  switch (I.getOpcode()) {
  case Instruction::Add:
  case Instruction::FAdd:
    return "+";
  case Instruction::Sub:
  case Instruction::FSub:
    return Held == 0 ? "+" : nullptr;
  case Instruction::Mul:
  case Instruction::FMul:
    return "*";
  case Instruction::And:
    return "&";
  case Instruction::Or:
    return "|";
  case Instruction::Xor:
    return "^";
  default:
    break;
  }
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fmuladd:
    return Held == 2 ? "+" : nullptr;
  case Intrinsic::smin:
  case Intrinsic::umin:
  case Intrinsic::minnum:
    return "min";
  case Intrinsic::smax:
  case Intrinsic::umax:
  case Intrinsic::maxnum:
    return "max";
  default:
    return nullptr;
  }
}

namespace {

class AccumulationFinder {
public:
  AccumulationFinder(const Instruction &Start, const Loop &L, const DominatorTree &Dominators)
      : Start(Start), L(L), Dominators(Dominators) {}
  std::optional<Accumulation> run();

private:
  /// `Test ? IfTrue : IfFalse`, as a select or as a phi after a branch.
  struct Choice {
    const CmpInst *Test;
    const Value *IfTrue, *IfFalse;
  };
  std::optional<Choice> choiceOf(const Instruction &I) const;
  bool holds(const Value *V) const { return Result.Holders.contains(V); }
  bool combinesBy(const char *Operator, const Instruction &I, bool IsSigned);
  bool checkExtremum(const Instruction &I, const Choice &C);
  bool check(const Instruction &I);
  /// The only holder that may be used after the loop; the others are partial results.
  const Value *finalValue() const;

  const Instruction &Start;
  const Loop &L;
  const DominatorTree &Dominators;
  Accumulation Result;
  bool IsSignedOrder = false;
  /// Comparisons that see the value, and that no minimum or maximum has yet accounted for.
  SmallPtrSet<const CmpInst *, 2> Tests;
};

} // namespace

std::optional<AccumulationFinder::Choice> AccumulationFinder::choiceOf(const Instruction &I) const {
  if (const auto *Select = dyn_cast<SelectInst>(&I))
    return Choice{dyn_cast<CmpInst>(Select->getCondition()), Select->getTrueValue(),
                  Select->getFalseValue()};
  const auto *Phi = dyn_cast<PHINode>(&I);
  if (!Phi || Phi->getNumIncomingValues() != 2)
    return std::nullopt;
  const BasicBlock *Merge = Phi->getParent(),
                   *Fork = Dominators.getNode(Merge)->getIDom()->getBlock();
  const auto *Branch = dyn_cast<BranchInst>(Fork->getTerminator());
  if (!Branch || !Branch->isConditional() || !hasSingleElement(Merge->phis()))
    return std::nullopt;
  std::array<const Value *, 2> Values{};
  for (unsigned Side : {0, 1}) {
    // An arm that does more than fetch the new value would let the comparison show.
    const BasicBlock *Arm = Branch->getSuccessor(Side);
    if (Arm != Merge && (Arm->getSingleSuccessor() != Merge ||
                         any_of(*Arm, std::mem_fn(&Instruction::mayHaveSideEffects))))
      return std::nullopt;
    Values[Side] = Phi->getIncomingValueForBlock(Arm == Merge ? Fork : Arm);
  }
  return Choice{dyn_cast<CmpInst>(Branch->getCondition()), Values[0], Values[1]};
}

bool AccumulationFinder::combinesBy(const char *Operator, const Instruction &I, bool IsSigned) {
  if (!Operator ||
      (Result.Operator && (StringRef(Result.Operator) != Operator || IsSignedOrder != IsSigned)))
    return false;
  Result.Operator = Operator;
  IsSignedOrder = IsSigned;
  Result.IsOrdered |= isa<FPMathOperator>(I) && !I.hasAllowReassoc();
  return true;
}

bool AccumulationFinder::checkExtremum(const Instruction &I, const Choice &C) {
  const Value *Left = C.Test->getOperand(0), *Right = C.Test->getOperand(1);
  bool KeepsLeft = areSameValue(Left, C.IfTrue) && areSameValue(Right, C.IfFalse);
  if ((!KeepsLeft && !(areSameValue(Right, C.IfTrue) && areSameValue(Left, C.IfFalse))) ||
      !C.Test->hasOneUse() || holds(Left) == holds(Right) || I.getType()->isPointerTy())
    return false;
  using P = CmpInst;
  CmpInst::Predicate Order = C.Test->getStrictPredicate();
  bool IsGreater = is_contained({P::ICMP_SGT, P::ICMP_UGT, P::FCMP_OGT, P::FCMP_UGT}, Order);
  if (!IsGreater && !is_contained({P::ICMP_SLT, P::ICMP_ULT, P::FCMP_OLT, P::FCMP_ULT}, Order))
    return false;
  Tests.erase(C.Test);
  return combinesBy(IsGreater == KeepsLeft ? "max" : "min", *C.Test, C.Test->isSigned());
}

bool AccumulationFinder::check(const Instruction &I) {
  auto Holds = [&](const Value *V) { return holds(V); };
  if (std::optional<Choice> C = choiceOf(I); C && Tests.contains(C->Test))
    return checkExtremum(I, *C);
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return all_of(Phi->blocks(), [&](const BasicBlock *From) {
      return !L.contains(From) || holds(Phi->getIncomingValueForBlock(From));
    });
  if (isa<SelectInst>(I))
    return !holds(I.getOperand(0)) && holds(I.getOperand(1)) && holds(I.getOperand(2));
  // Narrow integers are widened for each step, which leaves their own bits as they would be.
  if (isa<TruncInst, ZExtInst, SExtInst>(I))
    return I.getType()->getScalarSizeInBits() >= Start.getType()->getScalarSizeInBits();
  const auto *Extremum = dyn_cast<MinMaxIntrinsic>(&I);
  return &I == &Start || (count_if(I.operands(), Holds) == 1 &&
                          combinesBy(operatorOf(I, find_if(I.operands(), Holds)->getOperandNo()), I,
                                     Extremum && Extremum->isSigned()));
}

const Value *AccumulationFinder::finalValue() const {
  const auto *Phi = dyn_cast<PHINode>(&Start);
  const BasicBlock *Latch = L.getLoopLatch();
  if (!Phi || !Latch || Phi->getParent() != L.getHeader())
    return nullptr;
  return L.isLoopExiting(Latch) ? Phi->getIncomingValueForBlock(Latch) : Phi;
}

std::optional<Accumulation> AccumulationFinder::run() {
  SmallVector<const Instruction *> Chain{&Start};
  Result.Holders.insert(&Start);
  for (size_t Next = 0; Next < Chain.size(); ++Next)
    for (const Use &U : Chain[Next]->uses()) {
      const auto *User = cast<Instruction>(U.getUser());
      const auto *Store = dyn_cast<StoreInst>(User);
      if (!L.contains(User)) {
        if (Chain[Next] != finalValue())
          return std::nullopt;
        continue;
      }
      if (Store && U.getOperandNo() == 0)
        Result.Stores.push_back(Store);
      else if (const auto *Test = dyn_cast<CmpInst>(User))
        Tests.insert(Test);
      else if (User != &Start && isa<PHINode>(User) && User->getParent() == L.getHeader())
        return std::nullopt;
      else if (Result.Holders.insert(User).second)
        Chain.push_back(User);
    }
  if (!all_of(Chain, [&](const Instruction *I) { return check(*I); }) || !Tests.empty() ||
      !Result.Operator)
    return std::nullopt;
  // A minimum of widened values is not that of their low bits.
  if (is_contained<StringRef>({"min", "max"}, Result.Operator) && any_of(Chain, IsaPred<CastInst>))
    return std::nullopt;
  return Result;
}

std::optional<Accumulation> findAccumulation(const Instruction &Start, const Loop &L,
                                             const ReportContext &Context) {
  return AccumulationFinder(Start, L, Context.Facts.Dominators).run();
}

/// The nearest instruction of \p L, other than a phi, that \p Next leads to from \p Phi.
template <typename Neighbours>
static const Instruction *findBeyondPhis(const PHINode &Phi, const Loop &L, Neighbours Next) {
  SmallSetVector<const Instruction *, 8> Seen;
  Seen.insert(&Phi);
  for (size_t Index = 0; Index < Seen.size(); ++Index) {
    const auto *Merge = dyn_cast<PHINode>(Seen[Index]);
    if (!Merge)
      return Seen[Index];
    SmallVector<const Instruction *> Found;
    for (const Value *V : Next(*Merge))
      if (const auto *I = dyn_cast<Instruction>(V); I && L.contains(I))
        Found.push_back(I);
    Seen.insert(Found.rbegin(), Found.rend());
  }
  return nullptr;
}

void addVariables(NestReport &Report, const std::vector<unsigned> &Loops,
                  const ReportContext &Context, function_ref<bool(const PHINode &)> IsVariable) {
  const LoopVerdict &Verdict = Report.Loops[Loops.back()];
  const Loop &L = *Verdict.Source;
  for (const PHINode &Phi : L.getHeader()->phis()) {
    if (!isReadIn(Phi, L) || !IsVariable(Phi) || isCounter(Phi, Context))
      continue;
    const Instruction *Definition =
        findBeyondPhis(Phi, L, [](const PHINode &P) { return P.incoming_values(); });
    const Instruction *Use = findBeyondPhis(Phi, L, [](const PHINode &P) { return P.users(); });
    auto Place = [&](const Instruction *I) {
      return I && I->getDebugLoc() ? userLocation(I->getDebugLoc()) : Verdict.Where;
    };
    std::string Name = findVariableName(Phi);
    unsigned From = Report.Accesses.size();
    if (Name.empty())
      Name = "V" + utostr(From);
    Report.Accesses.push_back({Name, Definition ? Definition : &Phi, Place(Definition), true});
    Report.Accesses.push_back({Name, &Phi, Place(Use), false});
    std::vector<Distance> Distances(Loops.size(), Distance::of(0));
    Distances.back() = Distance::of(1);
    Report.Dependences.push_back({DependenceKind::Flow, ReportedDependence::Variable, From,
                                  From + 1, Loops, Distances, Loops.size() - 1,
                                  /*IsPrecise=*/Use != nullptr, 1});
  }
}

} // namespace weft
