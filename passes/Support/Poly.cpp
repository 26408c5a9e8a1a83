#include "weft/Support/Poly.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

using namespace llvm;

namespace weft {

// Far above any address; they stop hash-like arithmetic from growing without bound.
constexpr unsigned MaxPolyTerms = 64;
constexpr unsigned MaxPolyDegree = 9;

void Poly::add(const Monomial &Symbols, int64_t Coefficient) {
  if (Coefficient == 0)
    return;
  auto *At = partition_point(Terms, [&](const Term &T) {
    return T.first.size() != Symbols.size() ? T.first.size() > Symbols.size() : T.first < Symbols;
  });
  int64_t Sum = Coefficient;
  bool Present = At != Terms.end() && At->first == Symbols;
  if ((Present && AddOverflow(At->second, Coefficient, Sum)) || Sum == INT64_MIN ||
      Terms.size() >= MaxPolyTerms || Symbols.size() > MaxPolyDegree)
    Valid = false;
  else if (!Present)
    Terms.insert(At, {Symbols, Sum});
  else if (Sum == 0)
    Terms.erase(At);
  else
    At->second = Sum;
}

std::optional<int64_t> Poly::asConstant() const {
  if (!Valid || degree() > 0)
    return std::nullopt;
  return constantTerm();
}

int64_t Poly::constantTerm() const {
  return !Terms.empty() && Terms.back().first.empty() ? Terms.back().second : 0;
}

int64_t Poly::content() const {
  int64_t Result = 0;
  for (const Term &T : Terms)
    Result = std::gcd(Result, T.second);
  return Result;
}

bool Poly::mentions(function_ref<bool(SymbolId)> Test) const {
  return any_of(Terms, [&](const Term &T) { return any_of(T.first, Test); });
}

Poly Poly::termsWith(function_ref<bool(SymbolId)> Test) const {
  Poly Result = *this;
  erase_if(Result.Terms, [&](const Term &T) { return none_of(T.first, Test); });
  return Result;
}

Poly Poly::coefficientOf(SymbolId Id) const {
  Poly Result;
  Result.Valid = Valid;
  for (auto [Symbols, Coefficient] : Terms)
    if (auto *At = find(Symbols, Id); At != Symbols.end()) {
      Symbols.erase(At);
      Result.add(Symbols, Coefficient);
    }
  return Result;
}

Poly Poly::substitute(SymbolId Id, const Poly &Value) const {
  Poly Factor = coefficientOf(Id);
  if (Factor.isZero())
    return *this;
  return *this - Factor * symbol(Id) + Factor.substitute(Id, Value) * Value;
}

Poly Poly::dividedBy(int64_t Divisor) const {
  Poly Result = *this;
  for (Term &T : Result.Terms)
    T.second /= Divisor;
  return Result;
}

Poly Poly::wrapped(unsigned Bits) const {
  Poly Result;
  Result.Valid = Valid;
  for (const Term &T : Terms)
    Result.add(T.first, SignExtend64(T.second, Bits));
  return Result;
}

Poly Poly::extractMultiples(const Poly &Divisor, unsigned MaxDegree) {
  const auto &[Lead, LeadCoefficient] = Divisor.Terms.front();
  Poly Quotient;
  // Each subtraction changes only terms that sort after the one it removes.
  for (unsigned I = 0; I < Terms.size() && Valid;) {
    const auto &[Symbols, Coefficient] = Terms[I];
    if (Symbols.size() > Lead.size() + MaxDegree || Coefficient % LeadCoefficient != 0 ||
        !std::ranges::includes(Symbols, Lead)) {
      ++I;
      continue;
    }
    Monomial Rest;
    std::ranges::set_difference(Symbols, Lead, std::back_inserter(Rest));
    Poly Part(Rest, Coefficient / LeadCoefficient);
    Quotient = Quotient + Part;
    *this = *this - Part * Divisor;
  }
  return Quotient;
}

Poly Poly::operator+(const Poly &Other) const {
  Poly Result = *this;
  Result.Valid &= Other.Valid;
  for (const Term &T : Other.Terms)
    Result.add(T.first, T.second);
  return Result;
}

Poly Poly::operator*(const Poly &Other) const {
  Poly Result;
  Result.Valid = Valid && Other.Valid;
  for (const Term &A : Terms)
    for (const Term &B : Other.Terms) {
      Monomial Symbols;
      std::ranges::merge(A.first, B.first, std::back_inserter(Symbols));
      int64_t Product = 0;
      if (MulOverflow(A.second, B.second, Product))
        Result.Valid = false;
      else
        Result.add(Symbols, Product);
    }
  return Result;
}

} // namespace weft
