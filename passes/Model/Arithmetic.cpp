// The polynomials of arithmetic instructions, and of the idioms that InstCombine makes of them.
#include "Integers.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace weft {

constexpr int64_t MaxPeriod = 3, MaxWraps = 3;
/// A remainder by less than this is a pattern, not the edge of a grid.
constexpr int64_t LeastWrappedSize = 32;
/// A mask of at least this many bits is a conversion that is not expected to wrap.
constexpr unsigned ConversionBits = 16;

static Integer combine(const Integer &A, const Integer &B, Poly Value, const Operator &Op) {
  const auto *Flags = dyn_cast<OverflowingBinaryOperator>(&Op);
  bool IsDisjointOr = !Flags && Op.getOpcode() == Instruction::Or;
  Integer Result{std::move(Value),
                 A.IsSigned && B.IsSigned && (IsDisjointOr || (Flags && Flags->hasNoSignedWrap())),
                 A.IsUnsigned && B.IsUnsigned &&
                     (IsDisjointOr || (Flags && Flags->hasNoUnsignedWrap())),
                 A.Needs};
  Result.addNeeds(B);
  return Result;
}

std::optional<Integer> Integers::evaluateArithmetic(Operator &Op, unsigned Bits) {
  Value *First = Op.getOperand(0), *Second = Op.getOperand(Op.getNumOperands() - 1);
  if (!isModelled(Second->getType()))
    return std::nullopt;
  Integer A = of(First), B = of(Second);
  std::optional<int64_t> Left = A.Value.asConstant(), Right = B.Value.asConstant();
  if (!B.Needs.empty())
    Right.reset();

  switch (Op.getOpcode()) {
  case Instruction::Or:
    if (!isa<PossiblyDisjointInst>(Op) || !cast<PossiblyDisjointInst>(Op).isDisjoint())
      return std::nullopt;
    [[fallthrough]];
  case Instruction::Add:
    return combine(A, B, A.Value + B.Value, Op);
  case Instruction::Sub:
    return combine(A, B, A.Value - B.Value, Op);
  case Instruction::Mul:
    return combine(A, B, A.Value * B.Value, Op);
  case Instruction::Shl:
    if (!Right || *Right < 0 || *Right >= std::min(Bits, 62U))
      return std::nullopt;
    if (Poly Product = A.Value * (int64_t(1) << *Right); Product.isValid())
      return combine(A, B, Product, Op);
    // LLVM widens `x - 1` to `x + 0xffffffff`, and shifts the high bits out afterwards.
    return Integer{A.Value.wrapped(Bits - *Right) * (int64_t(1) << *Right), false, false, A.Needs};
  case Instruction::Xor:
    if (Left && Right)
      return exact(Integer{*Left ^ *Right, false, false, A.Needs}, Bits, true);
    if (Right != -1 || Bits == 1)
      return std::nullopt;
    return Integer{Poly(-1) - A.Value, A.IsSigned, false, A.Needs};
  case Instruction::And:
    if (auto *Mask = dyn_cast<ConstantInt>(Second))
      return evaluateMask(First, Mask->getValue());
    return std::nullopt;
  case Instruction::AShr:
  case Instruction::LShr:
    if (!Right || *Right <= 0 || *Right >= std::min(Bits, 62U))
      return std::nullopt;
    return evaluateShift(Op, Bits, *Right);
  case Instruction::SDiv:
  case Instruction::SRem:
  case Instruction::UDiv:
  case Instruction::URem: {
    bool IsSigned = Op.getOpcode() == Instruction::SDiv || Op.getOpcode() == Instruction::SRem;
    if (!isa<Constant>(Second) && !isa<PossiblyExactOperator>(Op))
      return evaluateWrap(exact(A, Bits, IsSigned), exact(B, Bits, IsSigned));
    if (!isa<ConstantInt>(Second) || *Right <= 0)
      return std::nullopt;
    return evaluateDivision(exact(A, Bits, IsSigned), *Right, IsSigned,
                            !isa<PossiblyExactOperator>(Op));
  }
  case Instruction::SExt:
    A = exact(First, true);
    A.IsUnsigned &= First->getType()->getIntegerBitWidth() > 1;
    return A;
  case Instruction::ZExt: {
    bool IsNonNegative = isa<Instruction>(Op) && cast<Instruction>(Op).hasNonNeg();
    if (!IsNonNegative || !A.IsSigned) {
      // The range of data is not known ahead, and a truth value's is the wrong one.
      if (has(A.Value, Symbol::Opaque) || (First->getType()->isIntegerTy(1) && !Left))
        return std::nullopt;
      size_t Earlier = A.Needs.size();
      A = exact(First, false);
      if (A.Needs.size() > Earlier)
        A.Needs.back().IsForHighBits = true;
    }
    return Integer{A.Value, true, true, A.Needs};
  }
  case Instruction::Trunc: {
    const auto *Trunc = dyn_cast<TruncInst>(&Op);
    if (Bits == 1 && !Left)
      return transformOptional(evaluateDivision(A, 2, false, true), [](const Integer &X) {
        return Integer{X.Value, false, true, X.Needs};
      });
    // LLVM widens `for (k = -r; ...)` with zeros, and then uses only the low bits.
    auto IsSpent = [&](const RangeNeed &Need) { return Need.IsForHighBits && Need.Bits >= Bits; };
    if (Trunc && Trunc->getNoWrapKind() == 0)
      erase_if(A.Needs, IsSpent);
    return Integer{A.Value, A.IsSigned && Trunc && Trunc->hasNoSignedWrap(),
                   A.IsUnsigned && Trunc && Trunc->hasNoUnsignedWrap(), A.Needs};
  }
  case Instruction::PtrToInt:
  case Instruction::Freeze:
    return Integer{A.Value, false, false, A.Needs};
  default:
    return std::nullopt;
  }
}

std::optional<Integer> Integers::evaluateMask(Value *V, const APInt &Mask) {
  Integer X = of(V);
  // LLVM rounds the bytes between two iterators down to whole elements, which they already are.
  if (Mask.isNegatedPowerOf2() && Mask.countr_zero() < 8 && isInvariant(X.Value) &&
      has(X.Value, Symbol::Pointer))
    return transformOptional(
        divideExactly(X.Value, -Mask.getSExtValue()), [&](const Poly &Elements) {
          return Integer{Elements * -Mask.getSExtValue(), false, false, X.Needs};
        });
  if (!Mask.isShiftedMask() || Mask.getActiveBits() > 62 || has(X.Value, Symbol::Opaque))
    return std::nullopt;
  unsigned Low = Mask.countr_zero(), High = Mask.getActiveBits();
  X.IsSigned = X.IsUnsigned = false;
  X.Value = X.Value.wrapped(High);
  if (X.Value.content() % (int64_t(1) << Low) != 0)
    return std::nullopt;
  std::optional<Integer> Result = High >= ConversionBits || X.Value.asConstant()
                                      ? exact(X, High, false)
                                      : evaluateDivision(X, int64_t(1) << High, false, true);
  if (Result) {
    Result->IsUnsigned = true;
    Result->IsSigned = High < Mask.getBitWidth();
  }
  return Result;
}

std::optional<Poly> Integers::divideExactly(const Poly &P, int64_t Divisor) {
  Type *Wide = Type::getInt64Ty(N.Where.function().getContext());
  auto Divide = [&](const Poly &Fixed) -> std::optional<Poly> {
    if (Fixed.content() % Divisor == 0)
      return Fixed.dividedBy(Divisor);
    int64_t Constant = Fixed.constantTerm();
    if (!isInvariant(Fixed) || Constant % Divisor != 0)
      return std::nullopt;
    int64_t Factor = (Fixed - Constant).content() * (Fixed.terms().front().second < 0 ? -1 : 1);
    const Expr *Dividend = indexOf((Fixed - Constant).dividedBy(Factor), Wide);
    // Two rows back is twice the row length, once that is known to divide.
    auto IsKnown = [&](const Symbol &S) { return S.Value == Dividend && S.Divisor == Divisor; };
    if (std::gcd(Factor, Divisor) != 1 && none_of(N.Symbols, IsKnown)) {
      Factor = Factor < 0 ? -1 : 1;
      Dividend = indexOf((Fixed - Constant).dividedBy(Factor), Wide);
    }
    return parameter(Dividend, Divisor).Value * Factor + Constant / Divisor;
  };
  Poly Rest = P, Result;
  for (SymbolId Counter = 0; Counter < MaxDepth; ++Counter) {
    Poly Factor = Rest.coefficientOf(Counter);
    std::optional<Poly> Part = Divide(Factor);
    if (!Part)
      return std::nullopt;
    Result = Result + *Part * Poly::symbol(Counter);
    Rest = Rest - Factor * Poly::symbol(Counter);
  }
  return transformOptional(Divide(Rest), [&](const Poly &Part) { return Result + Part; });
}

std::optional<Poly> Integers::inStepsOfCounters(const Poly &P) {
  int64_t Step = varyingPart(P).content();
  return Step > 1 && has(P, Symbol::Pointer) ? divideExactly(P, Step) : std::nullopt;
}

std::optional<Integer> Integers::evaluateShift(Operator &Op, unsigned Bits, unsigned Amount) {
  bool IsSigned = Op.getOpcode() == Instruction::AShr;
  int64_t Divisor = int64_t(1) << Amount;
  Integer X = of(Op.getOperand(0));
  std::optional<Poly> Quotient;
  if (X.Value.content() % Divisor == 0)
    Quotient = X.Value.dividedBy(Divisor);
  else if (Bits == 64 &&
           (cast<PossiblyExactOperator>(Op).isExact() || varyingPart(X.Value).degree() > 1))
    Quotient = divideExactly(X.Value, Divisor);
  if (!Quotient) {
    std::optional<Integer> Floor =
        evaluateDivision(exact(X, Bits, IsSigned), Divisor, false, false);
    if (Floor && IsSigned)
      Floor->IsUnsigned = X.IsSigned && X.IsUnsigned;
    return Floor;
  }
  if (has(*Quotient, Symbol::Opaque))
    return std::nullopt;
  Integer Result = exact(Integer{*Quotient, false, false, X.Needs}, Bits - Amount, IsSigned);
  Result.IsSigned = true;
  return Result;
}

std::optional<Integer> Integers::evaluateDivision(Integer X, int64_t Divisor, bool Truncates,
                                                  bool WantsRemainder) {
  if (!isAffine(X.Value) || !isAffine(Poly::symbol(0) * Divisor))
    return std::nullopt;
  int64_t Constant = X.Value.constantTerm();
  if (WantsRemainder && (X.Value - Constant).content() % Divisor == 0) {
    if (Truncates)
      X.addNeeds({.Needs = {{X.Value, 63, false}}});
    return Integer{(Constant % Divisor + Divisor) % Divisor, true, true, X.Needs};
  }
  if (isInvariant(X.Value))
    return std::nullopt;

  // `t % 2` picks a buffer: walk the time loop two iterations at a time, and it is a constant.
  Poly Moving = X.Value - Constant;
  if (WantsRemainder && Divisor <= MaxPeriod && Moving.terms().size() == 1) {
    SymbolId Id = Moving.terms().front().first[0];
    const Loop *L = Id < MaxDepth ? Counted[Id] : nullptr;
    if (L && !L->isInnermost() && Learned.Periods.try_emplace(L, Divisor).second)
      Learned.WalkAgain = true;
  }
  isl::pw_aff Dividend = toFunction(X.Value), By = toFunction(Divisor);
  isl::pw_aff Quotient = Truncates ? Dividend.tdiv_q(By) : Dividend.div(By).floor();
  std::optional<Poly> Usual;
  if (WantsRemainder && Divisor >= LeastWrappedSize)
    Usual = X.Value - divideFloorSigned(Constant + Divisor / 2, Divisor) * Divisor;
  return Integer{derived(WantsRemainder ? Dividend.sub(Quotient.mul(By)) : Quotient, Usual), true,
                 !Truncates, X.Needs};
}

/// `(i + n - 1) % n` on a periodic grid: the dividend is assumed to be within a few periods.
std::optional<Integer> Integers::evaluateWrap(Integer X, const Integer &Size) {
  if (isInvariant(X.Value) || !isInvariant(Size.Value) || !isAffine(X.Value) ||
      !isAffine(Size.Value * MaxWraps))
    return std::nullopt;
  X.addNeeds(Size);
  X.addNeeds({.Needs = {{X.Value, 63, false}, {Size.Value * MaxWraps - 1 - X.Value, 63, false}}});
  isl::pw_aff Rest = toFunction(X.Value);
  for (int64_t Wraps = 1; Wraps < MaxWraps; ++Wraps) {
    isl::set Reached = toFunction(X.Value).ge_set(toFunction(Size.Value * Wraps));
    Rest = Rest.subtract_domain(Reached).union_add(
        toFunction(X.Value - Size.Value * Wraps).intersect_domain(Reached));
  }
  return Integer{derived(Rest), true, true, X.Needs};
}

} // namespace weft
