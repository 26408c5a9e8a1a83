// Integer polynomials over numbered symbols: the form of every address and bound.
#ifndef WEFT_SUPPORT_POLY_H
#define WEFT_SUPPORT_POLY_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>
#include <utility>

namespace weft {

using SymbolId = unsigned;

/// A product of symbols, in ascending order.
using Monomial = llvm::SmallVector<SymbolId, 4>;

class Poly {
public:
  using Term = std::pair<Monomial, int64_t>;

  Poly() = default;
  Poly(int64_t Constant) { add({}, Constant); }
  Poly(const Monomial &Symbols, int64_t Coefficient) { add(Symbols, Coefficient); }
  static Poly symbol(SymbolId Id) { return {Monomial{Id}, 1}; }

  /// False once a coefficient has overflowed or the polynomial has grown too large.
  bool isValid() const { return Valid; }
  bool isZero() const { return Terms.empty(); }
  std::optional<int64_t> asConstant() const;
  int64_t constantTerm() const;
  unsigned degree() const { return Terms.empty() ? 0 : Terms.front().first.size(); }
  /// The terms, highest degree first.
  const llvm::SmallVectorImpl<Term> &terms() const { return Terms; }
  /// The greatest common divisor of the coefficients.
  int64_t content() const;

  bool mentions(llvm::function_ref<bool(SymbolId)> Test) const;
  /// The terms that hold a symbol which passes \p Test.
  Poly termsWith(llvm::function_ref<bool(SymbolId)> Test) const;
  /// The polynomial that multiplies \p Id.
  Poly coefficientOf(SymbolId Id) const;
  Poly substitute(SymbolId Id, const Poly &Value) const;
  /// Divides every coefficient; \p Divisor must divide the content.
  Poly dividedBy(int64_t Divisor) const;
  /// The same value modulo 2^Bits, with the smallest coefficients.
  Poly wrapped(unsigned Bits) const;
  /// Removes multiples of \p Divisor and returns their sum, of at most \p MaxDegree.
  Poly extractMultiples(const Poly &Divisor, unsigned MaxDegree);

  Poly operator+(const Poly &Other) const;
  Poly operator-(const Poly &Other) const { return *this + Other * -1; }
  Poly operator*(const Poly &Other) const;
  bool operator==(const Poly &Other) const { return Terms == Other.Terms; }
  bool operator<(const Poly &Other) const { return Terms < Other.Terms; }

private:
  void add(const Monomial &Symbols, int64_t Coefficient);

  llvm::SmallVector<Term, 2> Terms;
  bool Valid = true;
};

} // namespace weft

#endif
