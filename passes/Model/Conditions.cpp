#include "Conditions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft {

constexpr unsigned MaxConditionNesting = 6;

isl::set Conditions::whereNonNegative(const Poly &Affine) const {
  return isl::manage(isl_pw_aff_nonneg_set(Ints.toFunction(Affine).release()));
}

std::optional<Integer> Conditions::difference(CmpInst::Predicate Predicate, Value *A, Value *B) {
  if (!Integers::isModelled(A->getType()))
    return std::nullopt;
  Integer X = Ints.of(A), Y = Ints.of(B);
  // Objects do not wrap around the address space, so pointers compare as their offsets do.
  bool IsPointer = A->getType()->isPointerTy();
  unsigned Bits = IsPointer ? 64 : A->getType()->getIntegerBitWidth();
  if (!IsPointer) {
    X.Value = Ints.withPlainInvariant(X.Value);
    Y.Value = Ints.withPlainInvariant(Y.Value);
  }
  if (!IsPointer && ICmpInst::isRelational(Predicate)) {
    X = Ints.exact(X, Bits, ICmpInst::isSigned(Predicate));
    Y = Ints.exact(Y, Bits, ICmpInst::isSigned(Predicate));
  }
  Integer Result{X.Value - Y.Value, false, false, X.Needs};
  Result.addNeeds(Y);
  if (IsPointer) {
    // Two fixed pointers may be any distance apart; the ends of one row may not.
    if (Ints.isInvariant(Result.Value) && Ints.has(Result.Value, Symbol::Pointer) &&
        !Ints.has(X.Value, Symbol::Opaque))
      return std::nullopt;
    if (std::optional<Poly> Elements = Ints.inStepsOfCounters(Result.Value))
      Result.Value = *Elements;
    Result.Value = Ints.withPlainInvariant(Result.Value);
  } else if (!(X.IsSigned && Y.IsSigned) && !(X.IsUnsigned && Y.IsUnsigned)) {
    Result = Ints.exact(Result, Bits, true);
  }
  // Even a wide comparison rests on the limits of its parameters.
  Result.addNeeds({.Needs = {{Result.Value, 64, true}}});
  return Result;
}

/// Whether a test of \p Tested allows that it is negative. An offset into a whole array never is,
/// so a factor in such a value is a step, and not the length of a row.
static bool expectsNegative(const Poly &Tested, CmpInst::Predicate Predicate, Value *Bound) {
  return any_of(Tested.terms(), [](const Poly::Term &T) { return T.second < 0; }) ||
         (ICmpInst::isSigned(Predicate) && match(Bound, m_CombineOr(m_Zero(), m_AllOnes())));
}

static bool subtractsParameter(const Poly &P) {
  Linear Row = linearPart(P);
  Poly Fixed = P - toPoly(Row);
  return !Row.isConstant() &&
         any_of(Fixed.terms(), [](const Poly::Term &T) { return T.second < 0; });
}

std::optional<isl::set> Conditions::compare(CmpInst::Predicate Predicate, Value *A, Value *B,
                                            const isl::set &Domain) {
  std::optional<Integer> Gap = difference(Predicate, A, B);
  if (Gap && !Ints.isAffine(Gap->Value)) {
    if (expectsNegative(Ints.of(A).Value, Predicate, B))
      Assumed.guessUnitStep(Gap->Value);
    return std::nullopt;
  }
  // `x - padding` could be assumed never to be negative, but only by ruling out all padding.
  bool IsRangeTest = Gap && A->getType()->isIntegerTy() && ICmpInst::isUnsigned(Predicate);
  if (Gap && !(IsRangeTest && subtractsParameter(Ints.of(A).Value)) &&
      Assumed.satisfy(*Gap, Domain)) {
    isl::set Less = whereNonNegative(Poly(-1) - Gap->Value);
    isl::set Greater = whereNonNegative(Gap->Value - 1);
    isl::set Strict = ICmpInst::isEquality(Predicate)                          ? Less.unite(Greater)
                      : ICmpInst::isLT(Predicate) || ICmpInst::isGE(Predicate) ? Less
                                                                               : Greater;
    return CmpInst::isFalseWhenEqual(Predicate) ? Strict : Strict.complement();
  }
  // InstCombine writes `0 <= a && a < b` as one unsigned comparison.
  if (IsRangeTest) {
    Value *Zero = Constant::getNullValue(A->getType());
    auto Signed = compare(ICmpInst::getSignedPredicate(Predicate), A, B, Domain);
    auto SignA = compare(CmpInst::ICMP_SLT, A, Zero, Domain);
    auto SignB = compare(CmpInst::ICMP_SLT, B, Zero, Domain);
    if (!Signed || !SignA || !SignB)
      return std::nullopt;
    isl::set Flipped = SignA->subtract(*SignB).unite(SignB->subtract(*SignA));
    return Signed->subtract(Flipped).unite(Flipped.subtract(*Signed)).coalesce();
  }
  return std::nullopt;
}

Truth Conditions::fromSet(const std::optional<isl::set> &IfTrue) const {
  isl::set All = universe(N.isl(), Dimensions);
  return IfTrue ? Truth{*IfTrue, IfTrue->complement(), true} : Truth{All, All, false};
}

Truth Conditions::equals(Value *A, Value *B, const isl::set &Domain) {
  return fromSet(compare(CmpInst::ICMP_EQ, A, B, Domain));
}

Truth Conditions::of(Value *Condition, const isl::set &Domain, unsigned Nesting) {
  Value *A = nullptr, *B = nullptr;
  if (Nesting > MaxConditionNesting)
    return fromSet(std::nullopt);
  if (match(Condition, m_Not(m_Value(A))))
    return of(A, Domain, Nesting + 1).negated();
  if (match(Condition, m_Freeze(m_Value(A))))
    return of(A, Domain, Nesting + 1);
  bool IsAnd = match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)));
  if (IsAnd || match(Condition, m_LogicalOr(m_Value(A), m_Value(B)))) {
    Truth X = of(A, Domain, Nesting + 1), Y = of(B, Domain, Nesting + 1);
    if (!IsAnd)
      X = X.negated(), Y = Y.negated();
    Truth Both{X.IfTrue.intersect(Y.IfTrue).coalesce(), X.IfFalse.unite(Y.IfFalse).coalesce(),
               X.IsAffine && Y.IsAffine};
    return IsAnd ? Both : Both.negated();
  }
  if (auto *Compare = dyn_cast<ICmpInst>(Condition))
    if (auto IfTrue = compare(Compare->getPredicate(), Compare->getOperand(0),
                              Compare->getOperand(1), Domain))
      return fromSet(IfTrue);
  // Any other invariant test becomes a parameter that is zero or not.
  return equals(Condition, ConstantInt::getFalse(Condition->getType()), Domain).negated();
}

bool Conditions::assume(Value *Condition, bool Wanted, const isl::set &Domain) {
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare || Compare->isEquality())
    return false;
  CmpInst::Predicate Predicate = Wanted ? Compare->getPredicate() : Compare->getInversePredicate();
  std::optional<Integer> Gap =
      difference(Predicate, Compare->getOperand(0), Compare->getOperand(1));
  if (!Gap || Ints.has(Gap->Value, Symbol::Opaque))
    return false;
  int64_t Sign = ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate) ? -1 : 1;
  Gap->addNeeds(
      {.Needs = {{Gap->Value * Sign - CmpInst::isStrictPredicate(Predicate), 63, false}}});
  return Assumed.satisfy(*Gap, Domain);
}

bool Conditions::findExitTests(Value *Condition, bool Wanted, SymbolId Counter,
                               std::vector<ExitTest> &Tests) {
  Value *A = nullptr, *B = nullptr;
  if (Tests.size() > MaxConditionNesting)
    return false;
  if (match(Condition, m_Not(m_Value(A))))
    return findExitTests(A, !Wanted, Counter, Tests);
  if (Wanted ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
             : match(Condition, m_LogicalOr(m_Value(A), m_Value(B))))
    return findExitTests(A, Wanted, Counter, Tests) && findExitTests(B, Wanted, Counter, Tests);
  auto *Compare = dyn_cast<ICmpInst>(Condition);
  if (!Compare)
    return false;
  CmpInst::Predicate Predicate = Wanted ? Compare->getPredicate() : Compare->getInversePredicate();
  std::optional<Integer> Gap =
      difference(Predicate, Compare->getOperand(0), Compare->getOperand(1));
  if (!Gap || !Ints.isAffine(Gap->Value) || Predicate == CmpInst::ICMP_EQ)
    return false;
  // A minimum or quotient in the bound must not depend on the loop's own counter.
  if (Gap->Value.mentions([&](SymbolId Id) {
        const Symbol &S = N.Symbols[Id];
        return S.Kind == Symbol::Derived &&
               isl_pw_aff_involves_dims(S.Least.get(), isl_dim_in, Counter, 1) != isl_bool_false;
      }))
    return false;

  int64_t Rise = Gap->Value.coefficientOf(Counter).constantTerm();
  bool IsEquality = Predicate == CmpInst::ICMP_NE;
  bool StaysBelow = IsEquality ? Rise > 0 : ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate);
  ExitTest Test{*Gap, StaysBelow ? Rise : -Rise, IsEquality};
  int64_t Margin = IsEquality ? Test.Step : CmpInst::isStrictPredicate(Predicate);
  Test.Slack.Value = Gap->Value * (StaysBelow ? -1 : 1) - Margin;
  Tests.push_back(Test);
  return Test.Step > 0;
}

} // namespace weft
