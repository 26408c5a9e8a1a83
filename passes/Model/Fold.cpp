#include "weft/Model/Fold.h"

using namespace llvm;

namespace weft {

static Fold integerExtremum(CmpInst::Predicate Takes, Type *T) {
  bool IsMaximum = ICmpInst::isGT(Takes) || ICmpInst::isGE(Takes);
  Fold Result;
  Result.Intrinsic = ICmpInst::isSigned(Takes) ? (IsMaximum ? Intrinsic::smax : Intrinsic::smin)
                                               : (IsMaximum ? Intrinsic::umax : Intrinsic::umin);
  Result.Identity = ConstantExpr::getIntrinsicIdentity(Result.Intrinsic, T);
  return Result;
}

static bool isOld(const Statement &S, const Expr *E) {
  return E->Read && E->Read->namesSameCell(*S.Write);
}

/// Recognizes `if (y > x) x = y` as a select or, on floating point, as a conditional store. It
/// skips a NaN in y and keeps one in x, however the updates are grouped.
static std::optional<Fold> extremumOf(const Statement &S) {
  const Expr *Test = S.Predicate, *New = S.Value;
  bool IsInverted = false;
  if (New->Kind == Expr::Select && !Test) {
    IsInverted = isOld(S, New->Operands[1]);
    if (!isOld(S, New->Operands[2 - IsInverted]))
      return std::nullopt;
    Test = New->Operands[0];
    New = New->Operands[1 + IsInverted];
  }
  const auto *Compare = Test && Test->Kind == Expr::Op ? dyn_cast<CmpInst>(Test->Source) : nullptr;
  if (!Compare)
    return std::nullopt;
  bool IsSwapped = isOld(S, Test->Operands[0]), UsesOld = false;
  forEachNode(New, [&](const Expr &E) { UsesOld |= isOld(S, &E); });
  if (UsesOld || Test->Operands[IsSwapped] != New || !isOld(S, Test->Operands[!IsSwapped]))
    return std::nullopt;
  CmpInst::Predicate Takes = IsSwapped ? Compare->getSwappedPredicate() : Compare->getPredicate();
  Takes = IsInverted ? CmpInst::getInversePredicate(Takes) : Takes;
  if (isa<ICmpInst>(Compare)) {
    if (S.Predicate || !New->Type->isIntegerTy() || Compare->isEquality() ||
        Compare->hasPoisonGeneratingFlags())
      return std::nullopt;
    return integerExtremum(Takes, New->Type);
  }
  if (Compare->hasNoNaNs())
    Takes = FCmpInst::getOrderedPredicate(Takes);
  bool IsMaximum = Takes == CmpInst::FCMP_OGT || Takes == CmpInst::FCMP_OGE;
  if (!IsMaximum && Takes != CmpInst::FCMP_OLT && Takes != CmpInst::FCMP_OLE)
    return std::nullopt;
  const fltSemantics &Format = New->Type->getFltSemantics();
  APFloat Extreme = Compare->hasNoInfs() ? APFloat::getLargest(Format, IsMaximum)
                                         : APFloat::getInf(Format, IsMaximum);
  return Fold{.Comparison = Takes, .Identity = ConstantFP::get(New->Type, Extreme)};
}

/// Whether an operand of \p Root is never minus zero, so that equal values of it have equal bits.
static bool hasMagnitude(const Expr *Root) {
  SmallPtrSet<const Expr *, 8> Known;
  auto IsKnown = [&](const Expr *E) { return Known.contains(E); };
  forEachNode(Root, [&](const Expr &E) {
    if (E.Kind != Expr::Op)
      return;
    const auto *Call = dyn_cast<IntrinsicInst>(E.Source);
    unsigned Opcode = E.instruction().getOpcode();
    bool IsFused = Call && Call->getIntrinsicID() == Intrinsic::fmuladd;
    bool IsSquare = (IsFused || Opcode == Instruction::FMul) && E.Operands[0] == E.Operands[1];
    bool KeepsSign = isa<FPExtInst, FPTruncInst>(E.Source) || Opcode == Instruction::FAdd;
    if ((Call ? Call->getIntrinsicID() == Intrinsic::fabs
              : isa<SIToFPInst, UIToFPInst>(E.Source)) ||
        (KeepsSign && all_of(E.Operands, IsKnown)) ||
        (IsSquare && (!IsFused || IsKnown(E.Operands[2]))))
      Known.insert(&E);
  });
  return any_of(Root->Operands, IsKnown);
}

const Expr *findReduction(const Statement &S) {
  if (!S.Write->isAffine() ||
      count_if(S.Reads, [&](const Access *A) { return A->namesSameCell(*S.Write); }) != 1)
    return nullptr;
  // A floating-point extremum is the same in any order unless the two zeros can tie.

  if (S.Value->Kind == Expr::Select && !S.Predicate && extremumOf(S) &&
      (S.Value->Type->isIntegerTy() || hasMagnitude(S.Value)))
    return S.Value;
  // In `x = c ? x op y : x`, the condition only leaves some updates out.
  const Expr *Update = S.Value;
  bool IsOptional = Update->Kind == Expr::Select &&
                    isOld(S, Update->Operands[1]) != isOld(S, Update->Operands[2]);
  if (IsOptional)
    Update = Update->Operands[1 + isOld(S, Update->Operands[1])];
  if (Update->Kind != Expr::Op)
    return nullptr;
  const Instruction &I = Update->instruction();
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  bool IsFused = Call && Call->getIntrinsicID() == Intrinsic::fmuladd && I.hasAllowReassoc();
  bool IsDifference = I.getOpcode() == Instruction::Sub;
  bool IsExtremum = Call &&
                    is_contained({Intrinsic::maxnum, Intrinsic::minnum}, Call->getIntrinsicID()) &&
                    hasMagnitude(Update);
  if (!IsFused && !IsDifference && !IsExtremum && !isa<MinMaxIntrinsic>(I) &&
      !(I.isAssociative() && I.isCommutative()))
    return nullptr;
  // The old value must be an operand of that operation, and of nothing else. It may lie at the
  // end of a chain of minima or maxima.
  DenseMap<const Expr *, unsigned> Uses;
  ++Uses[S.Predicate];
  forEachNode(S.roots(), [&](const Expr &E) {
    ++Uses[E.Guard];
    for (const Expr *Operand : E.Operands)
      ++Uses[Operand];
  });
  if (Uses[Update] != unsigned(IsOptional) ||
      count_if(Uses, [&](const auto &Entry) { return Entry.first && isOld(S, Entry.first); }) != 1)
    return nullptr;
  SmallVector<const Expr *> Work(
      ArrayRef(Update->Operands).slice(IsFused ? 2 : 0, IsFused || IsDifference ? 1 : 2));
  while (!Work.empty())
    if (const Expr *E = Work.pop_back_val(); Uses[E] == 1U + IsOptional && isOld(S, E))
      return Update;
    else if (Uses[E] == 1 && areSameExtremum(E, Update))
      append_range(Work, ArrayRef(E->Operands).take_front(2));
  return nullptr;
}

std::optional<Fold> foldOf(const Statement &S) {
  Type *T = S.Write->Type;
  if (!S.Write->isAffine() || !(T->isIntegerTy() || T->isIEEELikeFPTy()))
    return std::nullopt;
  if (!S.Reduction || S.Reduction->Kind == Expr::Select)
    return extremumOf(S);
  Fold Result;
  const Instruction &I = S.Reduction->instruction();
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && Call->getIntrinsicID() != Intrinsic::fmuladd) {
    Result.Intrinsic = Call->getIntrinsicID();

    Result.Identity = is_contained({Intrinsic::maxnum, Intrinsic::minnum}, Result.Intrinsic)
                          ? (I.hasNoNaNs() ? nullptr : ConstantFP::getQNaN(T))
                          : ConstantExpr::getIntrinsicIdentity(Result.Intrinsic, T);
  } else {
    Result.Opcode = Call                                ? unsigned(Instruction::FAdd)
                    : I.getOpcode() == Instruction::Sub ? unsigned(Instruction::Add)
                                                        : I.getOpcode();
    Result.Identity = ConstantExpr::getBinOpIdentity(Result.Opcode, T);
  }
  return Result.Identity ? std::optional(Result) : std::nullopt;
}

} // namespace weft
