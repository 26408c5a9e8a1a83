#include "Delinearize.h"
#include "llvm/ADT/SetVector.h"
#include <numeric>

using namespace llvm;

namespace weft {
namespace {

/// A constant stride is a row length, whatever the loop bounds, once it holds this many steps.
constexpr int64_t LeastRowLength = 16;

class Delinearizer {
public:
  Delinearizer(const Nest &N, ArrayRef<Reference> References) : N(N), References(References) {
    for (const Reference &R : References) {
      Rest.push_back(R.Offset);
      Widest = std::max(Widest, R.Bytes);
    }
    Result.Subscripts.resize(References.size());
  }
  std::optional<Shape> run();

private:
  bool varies(SymbolId Id) const { return N.Symbols[Id].Kind != Symbol::Parameter; }
  Poly varyingPart(const Poly &P) const {
    return P.termsWith([&](SymbolId Id) { return varies(Id); });
  }
  bool isPlain(const Poly &P) const {
    return P.degree() <= 1 &&
           !P.mentions([&](SymbolId Id) { return varies(Id) && Id >= MaxDepth; });
  }
  std::vector<SymbolId> varyingSymbols(const Poly &P) const;
  int64_t signOf(const Poly &Factor) const;
  std::vector<Poly> findSymbolicStrides() const;
  void splitOff(const Poly &Stride);
  void borrowForReversals();
  bool trySplitOff(int64_t Stride);
  void splitOffConstantStrides();
  void normalize();

  const Nest &N;
  ArrayRef<Reference> References;
  /// What is left of each offset.
  std::vector<Poly> Rest;
  int64_t Widest = 1;
  Shape Result;
};

} // namespace

std::vector<SymbolId> Delinearizer::varyingSymbols(const Poly &P) const {
  std::vector<SymbolId> Found;
  P.mentions([&](SymbolId Id) {
    if (varies(Id) && !is_contained(Found, Id))
      Found.push_back(Id);
    return false;
  });
  return Found;
}

/// The sign that \p Factor usually has. For one such as `w - k + 1`, it takes sizes at which the
/// loops run.
int64_t Delinearizer::signOf(const Poly &Factor) const {
  int64_t Leading = Factor.terms().front().second < 0 ? -1 : 1;
  if (all_of(Factor.terms(),
             [&](const Poly::Term &T) { return T.first.empty() || T.second * Leading > 0; }))
    return Leading;
  SmallSetVector<SymbolId, 4> Sizes;
  for (const auto &[Symbols, Coefficient] : Factor.terms())
    Sizes.insert(Symbols.begin(), Symbols.end());
  isl::set Running = resized(References.front().Domain, 0).intersect_params(N.Context);
  for (SymbolId Id : Sizes)
    Running = Running.intersect(whereNonNegative(N.isl(), 0, Poly::symbol(Id) - 1));
  isl::set Example(Running.sample());
  Poly Value = Factor;
  for (SymbolId Id : Sizes)
    Value = Value.substitute(Id, minimum(Example, Poly::symbol(Id)).value_or(0));
  int64_t Sample = isEmpty(Example) ? 0 : Value.asConstant().value_or(0);
  return Sample == 0 ? Leading : Sample < 0 ? -1 : 1;
}

/// Largest first. References with more counters speak first, so that the n + 1 of a diagonal is
/// read as one row and one column.
std::vector<Poly> Delinearizer::findSymbolicStrides() const {
  std::vector<Poly> Offsets = Rest, Strides;
  stable_sort(Offsets, [&](const Poly &A, const Poly &B) {
    return varyingSymbols(A).size() > varyingSymbols(B).size();
  });
  auto Add = [&](Poly Factor) {
    Poly Left = Factor;
    for (const Poly &Stride : Strides)
      Left.extractMultiples(Stride, 0);
    if (Left.degree() == 0)
      return;
    if (Left.degree() < Factor.degree())
      Factor = Left;
    Strides.push_back(Factor.dividedBy(Factor.content() * signOf(Factor)));
    stable_sort(Strides, [](const Poly &A, const Poly &B) { return A.degree() > B.degree(); });
  };
  for (const Poly &Offset : Offsets)
    for (SymbolId Id : varyingSymbols(Offset))
      Add(Offset.coefficientOf(Id));
  return Strides;
}

void Delinearizer::splitOff(const Poly &Stride) {
  Result.Strides.push_back(Stride);
  for (auto [Offset, Subscripts] : zip(Rest, Result.Subscripts)) {
    Poly Subscript;
    for (SymbolId Id : varyingSymbols(Offset))
      Subscript =
          Subscript + Offset.coefficientOf(Id).extractMultiples(Stride, 0) * Poly::symbol(Id);
    Subscript = Subscript + (Offset - varyingPart(Offset)).extractMultiples(Stride, 1);
    Offset = Offset - Subscript * Stride;
    Subscripts.push_back(Subscript);
  }
}

/// `a[i][n - 1 - j]` comes out as row i + 1 and column -1 - j; this moves it back.
void Delinearizer::borrowForReversals() {
  for (auto [R, Offset, Subscripts] : zip(References, Rest, Result.Subscripts))
    for (unsigned D = Result.Strides.size(); D-- > 0;) {
      bool IsLast = D + 1 == Result.Strides.size();
      Poly &Inner = IsLast ? Offset : Subscripts[D + 1];
      Poly Left = Result.Strides[D];
      Poly Ratio =
          IsLast ? std::exchange(Left, 0) : Left.extractMultiples(Result.Strides[D + 1], 1);
      if (!Left.isZero() || Ratio.degree() != 1 || !isPlain(Inner) ||
          maximum(R.Domain, Inner).value_or(0) >= 0)
        continue;
      int64_t Unit = varyingPart(Subscripts[D]).content();
      Subscripts[D] = Subscripts[D] - (Unit ? Unit : R.Bytes);
      Inner = Inner + Ratio * (Unit ? Unit : R.Bytes);
    }
}

bool Delinearizer::trySplitOff(int64_t Stride) {
  std::vector<Poly> Rows, Columns;
  int64_t Least = INT64_MAX, Most = INT64_MIN, LargestStep = 0;
  bool IsBounded = true;
  for (auto [R, Offset] : zip(References, Rest)) {
    Poly Row;
    for (const auto &[Symbols, Coefficient] : Offset.terms())
      Row = Row + Poly(Symbols, divideFloorSigned(Coefficient + Stride / 2, Stride));
    Poly Column = Offset - Row * Stride;
    // Columns count from zero, where their range is known.
    std::optional<int64_t> Low, High;
    if (isPlain(Column)) {
      Low = minimum(R.Domain, Column);
      High = maximum(R.Domain, Column);
    }
    int64_t Carry = Low || High ? divideFloorSigned(Low ? *Low : *High, Stride) : 0;
    // A row that starts just before column zero, and has no known end, does not start at the last.
    if (Low && !High && *Low < 0 && *Low >= -Stride / LeastRowLength)
      Carry = 0;
    Rows.push_back(Row + Carry);
    Columns.push_back(Column - Poly(Carry) * Stride);
    for (const auto &[Symbols, Coefficient] : Column.terms())
      LargestStep = std::max(LargestStep, Symbols.empty() ? 0 : std::abs(Coefficient));
    IsBounded &= Low && High;
    if (Low && High) {
      Least = std::min(Least, *Low - Carry * Stride);
      Most = std::max(Most, *High - Carry * Stride + R.Bytes);
    }
  }
  if ((Least <= Most && Most - Least > Stride) ||
      (!IsBounded && Stride < LeastRowLength * LargestStep))
    return false;
  Result.Strides.emplace_back(Stride);
  for (auto [Row, Subscripts] : zip(Rows, Result.Subscripts))
    Subscripts.push_back(Row);
  Rest = Columns;
  return true;
}

void Delinearizer::splitOffConstantStrides() {
  for (int64_t Below = INT64_MAX;;) {
    // The next largest step, as the references with the most counters have it.
    size_t MostCounters = 0;
    for (const Poly &Offset : Rest)
      MostCounters = std::max(MostCounters, (Offset - Offset.constantTerm()).terms().size());
    int64_t Stride = 0;
    for (const Poly &Offset : Rest)
      for (Poly Steps = Offset - Offset.constantTerm(); const Poly::Term &T : Steps.terms())
        if (Steps.terms().size() == MostCounters && std::abs(T.second) < Below)
          Stride = std::max(Stride, std::abs(T.second));
    // Tiny loops let almost any step pass for a row. The last dimension takes what is left.
    if (Stride <= Widest || Result.Strides.size() + 2 >= MaxDepth)
      return;
    trySplitOff(Below = Stride);
  }
}

/// Moves each dimension's common factor into its stride, and drops dimensions that never change.
void Delinearizer::normalize() {
  for (unsigned D = Result.Strides.size(); D-- > 0;) {
    Poly First = Result.Subscripts.front()[D].constantTerm();
    int64_t Factor = 0;
    for (const std::vector<Poly> &Subscripts : Result.Subscripts)
      Factor = std::gcd(Factor, (Subscripts[D] - First).content());
    bool IsLast = D + 1 == Result.Strides.size() && Result.Strides[D] == 1;
    if (IsLast && Factor % Widest == 0 && Factor != 0)
      Factor = Widest;
    int64_t Shift = Factor ? First.constantTerm() % Factor : First.constantTerm();
    Result.Origin = Result.Origin + Result.Strides[D] * Shift;
    for (std::vector<Poly> &Subscripts : Result.Subscripts)
      if (Factor)
        Subscripts[D] = (Subscripts[D] - Shift).dividedBy(Factor);
      else
        Subscripts.erase(Subscripts.begin() + D);
    if (IsLast)
      Result.CellBytes = Factor ? std::min(Factor, Widest) : Widest;
    if (Factor)
      Result.Strides[D] = Result.Strides[D] * Factor;
    else
      Result.Strides.erase(Result.Strides.begin() + D);
  }
}

std::optional<Shape> Delinearizer::run() {
  auto IsUnusable = [&](SymbolId Id) {
    const Symbol &S = N.Symbols[Id];
    return S.Kind == Symbol::Pointer || (S.Kind == Symbol::Opaque && S.Least.is_null());
  };
  for (const Poly &Offset : Rest)
    if (!Offset.isValid() || Offset.mentions(IsUnusable) ||
        any_of(Offset.terms(), [&](const Poly::Term &T) {
          return count_if(T.first, [&](SymbolId Id) { return varies(Id); }) > 1 ||
                 std::abs(T.second) > int64_t(1) << 40;
        }))
      return std::nullopt;

  for (const Poly &Stride : findSymbolicStrides())
    splitOff(Stride);
  // A fixed row that no loop moves through, as in `a[k * n + j]`, belongs to the base; so does
  // an offset that is counted in bytes.
  for (Poly Fixed = Rest.front() - varyingPart(Rest.front());
       const auto &[Symbols, Coefficient] : Fixed.terms())
    if (Symbols.size() > 1 || (Symbols.size() == 1 && Coefficient % Widest != 0))
      Result.Origin = Result.Origin + Poly(Symbols, Coefficient);
  for (Poly &Offset : Rest)
    Offset = Offset - Result.Origin;
  // Where references disagree on such a row, its last factor is taken for the stride.
  for (unsigned Tries = 0; Tries < MaxDepth; ++Tries) {
    auto Product = find_if(Rest, [](const Poly &Offset) { return Offset.degree() > 1; });
    if (Product == Rest.end())
      break;
    const Monomial &Symbols = Product->terms().front().first;
    if (any_of(Symbols, [&](SymbolId Id) { return varies(Id); }))
      return std::nullopt;
    splitOff(Poly(Monomial(Symbols.begin() + 1, Symbols.end()), 1));
  }
  if (any_of(Rest, [](const Poly &Offset) { return Offset.degree() > 1 || !Offset.isValid(); }))
    return std::nullopt;
  borrowForReversals();
  splitOffConstantStrides();
  Result.Strides.emplace_back(1);
  for (auto [Offset, Subscripts] : zip(Rest, Result.Subscripts))
    Subscripts.push_back(Offset);
  normalize();

  for (const std::vector<Poly> &Subscripts : Result.Subscripts)
    for (const Poly &Subscript : Subscripts)
      if (!hasSmallCoefficients(Subscript))
        return std::nullopt;
  if (Result.Strides.size() >= MaxDepth)
    return std::nullopt;
  return Result;
}

std::optional<Shape> delinearize(const Nest &N, ArrayRef<Reference> References) {
  return Delinearizer(N, References).run();
}

} // namespace weft
