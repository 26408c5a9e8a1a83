// Bounds, subscripts and values as C expressions in the source's names.
#ifndef WEFT_REPORT_FORMULAS_H
#define WEFT_REPORT_FORMULAS_H

#include "weft/Plan/Plan.h"

namespace weft {

class Formulas {
public:
  explicit Formulas(const Nest &N) : N(N) {}

  /// A polynomial that prints as \p Text.
  Poly named(std::string Text);
  /// What is not a polynomial becomes a symbol that prints as it.
  Poly read(const isl::ast_expr &E);
  /// The same for minus \p E.
  Poly readNegated(const isl::ast_expr &E);

  std::string text(const Poly &P) const;
  /// These speak of the current piece, at the current counters.
  /// \{
  std::string cell(const Access &A, const Copy *Buffer);
  std::string value(const Expr &E, bool IsOperand = false);
  /// \}

  /// The value of each of isl's iterators.
  llvm::DenseMap<isl_id *, Poly> Iterators;
  const Piece *Current = nullptr;
  std::vector<Poly> Counters;

private:
  std::string symbolText(SymbolId Id) const;
  std::string atCounters(Poly P) const;
  std::string operation(const Expr &E, bool IsOperand);

  const Nest &N;
  /// The text of the symbols that follow the nest's own.
  std::vector<std::string> Extra;
  unsigned ValueDepth = 0;
};

} // namespace weft

#endif
