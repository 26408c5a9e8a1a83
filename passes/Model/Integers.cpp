// Symbols, invariants and the polynomial of each kind of value. Arithmetic is in Arithmetic.cpp.
#include "Integers.h"
#include "weft/Support/Compatibility.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include <numeric>

using namespace llvm;

namespace weft {

/// Data whose range is no wider, such as a byte, still bounds an address.
constexpr int64_t MaxUsefulRange = int64_t(1) << 24;
constexpr unsigned MaxExpressionDepth = 100;

void Integer::addNeeds(const Integer &Other) {
  for (const RangeNeed &Need : Other.Needs)
    if (!is_contained(Needs, Need))
      Needs.push_back(Need);
}

bool Integers::isModelled(Type *T) {
  return (T->isIntegerTy() && T->getIntegerBitWidth() <= 64) ||
         (T->isPointerTy() && T->getPointerAddressSpace() == 0);
}

bool Integers::isInside(const Value *V) const {
  const auto *I = dyn_cast<Instruction>(V);
  return I && Inside.contains(I->getParent());
}

bool Integers::has(const Poly &P, Symbol::KindType Kind) const {
  return P.mentions([&](SymbolId Id) { return N.Symbols[Id].Kind == Kind; });
}

bool Integers::varies(SymbolId Id) const {
  return N.Symbols[Id].Kind != Symbol::Parameter && N.Symbols[Id].Kind != Symbol::Pointer;
}

Poly Integers::varyingPart(const Poly &P) const {
  return P.termsWith([&](SymbolId Id) { return varies(Id); });
}

bool Integers::isAffine(const Poly &P) const {
  return hasSmallCoefficients(P) && !has(P, Symbol::Pointer) && !has(P, Symbol::Opaque);
}

SymbolId Integers::addSymbol(Symbol S) {
  N.Symbols.push_back(std::move(S));
  return N.Symbols.size() - 1;
}

Integer Integers::parameter(const Expr *Value, int64_t Divisor) {
  auto Known =
      find_if(N.Symbols, [&](const Symbol &S) { return S.Value == Value && S.Divisor == Divisor; });
  Symbol::KindType Kind = Value->Type->isPointerTy() ? Symbol::Pointer : Symbol::Parameter;
  SymbolId Id = Known - N.Symbols.begin();
  if (Learned.Units.contains(Id)) {
    N.Context = N.Context.intersect(whereZero(N.isl(), Poly::symbol(Id) - 1));
    return {1, true, true};
  }
  return {Poly::symbol(Known != N.Symbols.end() ? Id : addSymbol({Kind, Value, Divisor})), true};
}

/// The size n, if \p V is an unsigned `x % n`.
std::optional<Poly> Integers::divisorOf(Value *V) {
  using namespace PatternMatch;
  Value *Size = nullptr;
  if (!match(V, m_ZExtOrSelf(m_URem(m_Value(), m_Value(Size)))))
    return std::nullopt;
  Integer X = exact(Size, /*IsSigned=*/true);
  bool IsSize = X.Needs.empty() && isInvariant(X.Value) && isAffine(X.Value);
  return IsSize && !X.Value.asConstant() ? std::optional(X.Value) : std::nullopt;
}

Integer Integers::opaque(Value *V) {
  Symbol S{Symbol::Opaque};
  if (V->getType()->isIntegerTy()) {
    ConstantRange Range = computeConstantRange(V, /*ForSigned=*/true);
    if (isa<ZExtInst>(V))
      Range = ConstantRange::getFull(cast<ZExtInst>(V)->getSrcTy()->getIntegerBitWidth())
                  .zeroExtend(Range.getBitWidth());
    int64_t Least = Range.getSignedMin().getSExtValue(), Most = Range.getSignedMax().getSExtValue();
    if (!Range.isEmptySet() && Least > -MaxUsefulRange && Most < MaxUsefulRange) {
      S.Least = toFunction(Least);
      S.Most = toFunction(Most);
    } else if (std::optional<Poly> Divisor = divisorOf(V)) {
      S.Least = toFunction(0);
      S.Most = toFunction(*Divisor - 1);
    }
  }
  SymbolId Id = addSymbol(S);
  OpaqueValues[Id] = V;
  return {Poly::symbol(Id), true};
}

/// Of `0`, `x + k` and `n - 1`, or of `-x` and `x`, the piece that most points are likely to take.
static std::optional<Poly> usualPiece(const isl::pw_aff &Function) {
  auto Rank = [](const Poly &P) {
    Linear Row = linearPart(P);
    return std::tuple(P.mentions([](SymbolId Id) { return Id < MaxDepth; }),
                      -int((P - toPoly(Row)).terms().size()),
                      std::accumulate(Row.Coef.begin(), Row.Coef.end(), int64_t(0)));
  };
  std::optional<Poly> Best;
  Function.foreach_piece([&](const isl::set &, const isl::aff &Piece) {
    std::optional<Poly> P = toPoly(isl::manage(isl_pw_aff_from_aff(Piece.copy())));
    if (P && (!Best || Rank(*P) > Rank(*Best)))
      Best = P;
    return isl::stat::ok();
  });
  return Best && std::get<0>(Rank(*Best)) ? Best : std::nullopt;
}

Poly Integers::derived(const isl::pw_aff &Function, std::optional<Poly> Usual) {
  isl::pw_aff Simple = Function.coalesce();
  for (SymbolId Id : parametersOf(isl::map::from_pw_aff(Simple).wrap()))
    N.Symbols[Id].IsLimited = true;
  auto Known = find_if(N.Symbols, [&](const Symbol &S) {
    return S.Kind == Symbol::Derived &&
           isl_pw_aff_plain_is_equal(S.Least.get(), Simple.get()) == isl_bool_true;
  });
  SymbolId Id = Known != N.Symbols.end()
                    ? Known - N.Symbols.begin()
                    : addSymbol({.Kind = Symbol::Derived, .Least = Simple, .Most = Simple});
  if (!Usual && !Simple.is_null())
    Usual = usualPiece(Simple);
  if (Usual && !has(*Usual, Symbol::Derived))
    UsualValues[Id] = *Usual;
  return Poly::symbol(Id);
}

Poly Integers::usual(Poly P) const {
  for (const auto &[Id, Value] : UsualValues)
    P = P.substitute(Id, Value);
  return P;
}

isl::pw_aff Integers::toFunction(const Poly &Affine) const {
  Poly Parts = termsOfKind(N, Affine, Symbol::Derived);
  isl::pw_aff Sum =
      isl::manage(isl_pw_aff_from_aff(toAff(N.isl(), Dimensions, Affine - Parts).release()));
  for (const auto &[Symbols, Coefficient] : Parts.terms())
    Sum = Sum.add(N.Symbols[Symbols[0]].Least.scale(isl::val(N.isl(), Coefficient)));
  return Sum;
}

const Expr *Integers::indexOf(const Poly &Formula, Type *Type) {
  return N.Exprs.get({.Kind = Expr::Index, .Type = Type, .Formula = Formula});
}

Poly Integers::withPlainInvariant(const Poly &P) {
  Poly Varying = varyingPart(P);
  Poly Fixed = P - Varying - P.constantTerm();
  if (!P.isValid() || isAffine(Fixed))
    return P;
  int64_t Sign = Fixed.terms().front().second < 0 ? -1 : 1;
  Type *Wide = Type::getInt64Ty(N.Where.function().getContext());
  return P - Fixed + parameter(indexOf(Fixed * Sign, Wide)).Value * Sign;
}

Integer Integers::exact(Value *V, bool IsSigned) {
  Type *T = V->getType();
  return exact(of(V), T->isPointerTy() ? 64 : T->getIntegerBitWidth(), IsSigned);
}

Integer Integers::exact(Integer X, unsigned Bits, bool IsSigned) {
  for (RangeNeed &Need : X.Needs)
    Need.IsForHighBits = false;
  if (IsSigned ? X.IsSigned : X.IsUnsigned)
    return X;
  std::optional<int64_t> Constant = X.Value.wrapped(Bits).asConstant();
  if (Constant && (IsSigned || *Constant >= 0 || Bits < 63)) {
    X.Value = IsSigned || *Constant >= 0 ? *Constant : *Constant + (int64_t(1) << Bits);
    X.IsSigned = IsSigned || *Constant >= 0;
    X.IsUnsigned = !IsSigned || *Constant >= 0;
    return X;
  }
  // The two readings agree where the one that is known lies in the other's range.
  bool HasOther = X.IsSigned || X.IsUnsigned;
  if (!HasOther)
    X.Value = X.Value.wrapped(Bits);
  X.addNeeds({.Needs = {{X.Value, Bits, IsSigned}}});
  (IsSigned ? X.IsSigned : X.IsUnsigned) = true;
  return X;
}

Integer Integers::of(Value *V) {
  if (auto Entry = Known.find(V); Entry != Known.end())
    return Entry->second;
  if (auto *Constant = dyn_cast<ConstantInt>(V))
    return {Constant->getSExtValue(), true, !Constant->isNegative()};

  std::optional<Integer> Result;
  if (InProgress.size() < MaxExpressionDepth && InProgress.insert(V).second) {
    Result = evaluate(V);
    if (!Result || !Result->Value.isValid()) {
      const Expr *Fixed = invariantOf(V);
      Result = Fixed ? std::optional(parameter(Fixed)) : std::nullopt;
    }
    InProgress.erase(V);
  }
  if (!Result)
    Result = isInside(V) ? opaque(V) : parameter(N.Exprs.external(V));
  return Known[V] = *Result;
}

std::optional<Integer> Integers::evaluate(Value *V) {
  auto *Op = dyn_cast<Operator>(V);
  if (!Op)
    return std::nullopt;
  if (auto *GEP = dyn_cast<GEPOperator>(V))
    return evaluateAddress(*GEP);
  if (auto *Phi = dyn_cast<PHINode>(V))
    return isInside(V)                            ? evaluatePhi(*Phi)
           : Loops.isLoopHeader(Phi->getParent()) ? evaluateOuterCounter(*Phi)
                                                  : evaluateEarlierMerge(*Phi);
  if (auto *Call = dyn_cast<MinMaxIntrinsic>(V))
    return evaluateExtremum(*Call);
  if (auto *Call = dyn_cast<IntrinsicInst>(V); Call && Call->getIntrinsicID() == Intrinsic::abs)
    return evaluateMagnitude(Call->getArgOperand(0));
  if (auto *Select = dyn_cast<SelectInst>(V))
    return isInside(V) ? evaluateSelect(*Select) : std::nullopt;
  if (auto *Load = dyn_cast<LoadInst>(V); Load && !isInside(V) && Load->isSimple()) {
    Poly Address = of(Load->getPointerOperand()).Value;
    EarlierLoads[{Address, V->getType()}] = N.Exprs.external(V);
    return std::nullopt;
  }
  if (auto *Load = dyn_cast<LoadInst>(V);
      Load && !Contents.empty() && V->getType()->isPointerTy()) {
    Integer Address = of(Load->getPointerOperand());
    if (auto Held = Contents.find(Address.Value); Held != Contents.end())
      return Integer{Held->second, true, false, Address.Needs};
  }
  if (auto *Load = dyn_cast<LoadInst>(V); Load && V->getType()->isPointerTy() && isInside(V))
    return RowEndOf(*Load);
  if (isa<CallBase, LoadInst>(V) || Op->getNumOperands() == 0 ||
      !isModelled(Op->getOperand(0)->getType()))
    return std::nullopt;
  return evaluateArithmetic(*Op,
                            V->getType()->isPointerTy() ? 64 : V->getType()->getIntegerBitWidth());
}

std::optional<Integer> Integers::evaluateAddress(GEPOperator &GEP) {
  ScaledIndices Scaled;
  APInt Offset(64, 0);
  if (!GEP.collectOffset(N.layout(), 64, Scaled, Offset) ||
      any_of(Scaled, [](const auto &Part) { return !isModelled(Part.first->getType()); }))
    return std::nullopt;
  Integer Result = of(GEP.getPointerOperand());
  Result.Value = Result.Value + Offset.getSExtValue();
  for (const auto &[Index, Scale] : Scaled) {
    Integer Part = Index->getType()->isIntegerTy(64) ? of(Index) : exact(Index, true);
    Result.Value = Result.Value + Part.Value * Scale.getSExtValue();
    Result.addNeeds(Part);
  }
  return Result;
}

std::optional<Integer> Integers::evaluateExtremum(MinMaxIntrinsic &Call) {
  Integer A = exact(Call.getLHS(), Call.isSigned()), B = exact(Call.getRHS(), Call.isSigned());
  bool IsMaximum = ICmpInst::isGT(Call.getPredicate());
  if (isInvariant(A.Value) && isInvariant(B.Value)) {
    // Trip counts are clamped as in max(n, 1); with real sizes the clamp does nothing.
    std::optional<int64_t> Floor = B.Value.asConstant();
    if (!IsMaximum || !Floor || *Floor < 0 || *Floor > 4)
      return std::nullopt;
    A.addNeeds({.Needs = {{A.Value - *Floor, 63, false}}});
    return A;
  }
  if (!isAffine(A.Value) || !isAffine(B.Value))
    return std::nullopt;
  isl::pw_aff X = toFunction(A.Value), Y = toFunction(B.Value);
  Integer Result{derived(IsMaximum ? X.max(Y) : X.min(Y)), Call.isSigned(), !Call.isSigned(),
                 A.Needs};
  Result.addNeeds(B);
  return Result;
}

std::optional<Integer> Integers::evaluateMagnitude(Value *V) {
  Integer X = exact(V, true);
  if (isInvariant(X.Value) || !isAffine(X.Value))
    return std::nullopt;
  // The least integer has no magnitude in its type.
  X.addNeeds({.Needs = {{X.Value * -1, V->getType()->getIntegerBitWidth(), true}}});
  return Integer{derived(toFunction(X.Value).max(toFunction(X.Value * -1))), true, true, X.Needs};
}

std::optional<Integer> Integers::evaluateSelect(SelectInst &Select) {
  isl::set Truth = TruthOf(Select.getCondition());
  if (Truth.is_null())
    return std::nullopt;
  isl::set Falsity = Truth.complement();
  if (isEmpty(Truth) || isEmpty(Falsity))
    return of(isEmpty(Truth) ? Select.getFalseValue() : Select.getTrueValue());
  Integer A = exact(Select.getTrueValue(), true), B = exact(Select.getFalseValue(), true);
  if (!isAffine(A.Value) || !isAffine(B.Value) || invariantOf(&Select))
    return std::nullopt;
  Integer Result{derived(toFunction(A.Value).intersect_domain(Truth).union_add(
                     toFunction(B.Value).intersect_domain(Falsity))),
                 true, false, A.Needs};
  Result.addNeeds(B);
  return Result;
}

const Expr *Integers::hoist(LoadInst &Load) {
  if (!Load.isSimple() || !isModelled(Load.getType()) || Learned.Unhoistable.contains(&Load))
    return nullptr;
  Integer Address = of(Load.getPointerOperand());
  if (!isInvariant(Address.Value) || !Address.Needs.empty())
    return nullptr;
  const Expr *Result = N.Exprs.get(
      {.Kind = Expr::Hoisted, .Type = Load.getType(), .Source = &Load, .Formula = Address.Value});
  HoistedAs[&Load] = Result;
  auto Earlier = EarlierLoads.find({Address.Value, Load.getType()});
  // Looking through a merge before the nest also finds loads that only one of its paths makes.
  bool IsAvailable =
      Earlier != EarlierLoads.end() && Dominators.dominates(Earlier->second->Source, &Load);
  const Expr *StandIn =
      StandIns.try_emplace(Result, IsAvailable ? Earlier->second : nullptr).first->second;
  return StandIn ? StandIn : Result;
}

const Expr *Integers::invariantOf(Value *V) {
  if (!isInside(V))
    return N.Exprs.external(V);
  auto &I = *cast<Instruction>(V);
  if (auto Entry = Known.find(V); Entry != Known.end()) {
    const Integer &X = Entry->second;
    if (!isInvariant(X.Value))
      return nullptr;
    if (X.Needs.empty())
      return indexOf(X.Value, V->getType());
  }
  if (auto *Load = dyn_cast<LoadInst>(V))
    return hoist(*Load);
  if (isa<PHINode>(I) || I.mayReadOrWriteMemory() || needsGuard(I))
    return nullptr;
  Expr Node{.Kind = Expr::Op, .Type = I.getType(), .Source = &I};
  for (Value *Operand : I.operands()) {
    // Evaluating first bounds the search: `of` remembers each answer.
    if (isInside(Operand) && isModelled(Operand->getType()))
      of(Operand);
    else if (isInside(Operand))
      return nullptr;
    if (!Node.Operands.emplace_back(invariantOf(Operand)))
      return nullptr;
  }
  return N.Exprs.get(std::move(Node));
}

} // namespace weft
