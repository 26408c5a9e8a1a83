#include "SubscriptTests.h"
#include "llvm/ADT/DynamicAPInt.h"

using namespace llvm;

namespace weft {
namespace {

/// `Infinities * M + Finite` for an M larger than any number, so that a loop with no constant
/// bound needs no case of its own. The integers grow as needed, so nothing overflows.
struct Extended {
  DynamicAPInt Infinities, Finite;

  Extended(int64_t Value = 0) : Infinities(0), Finite(Value) {}
  Extended(DynamicAPInt Infinities, DynamicAPInt Finite)
      : Infinities(std::move(Infinities)), Finite(std::move(Finite)) {}
  static Extended infinity(int64_t Sign) { return {DynamicAPInt(Sign), DynamicAPInt(0)}; }

  Extended operator+(const Extended &X) const {
    return {Infinities + X.Infinities, Finite + X.Finite};
  }
  Extended operator-(const Extended &X) const {
    return {Infinities - X.Infinities, Finite - X.Finite};
  }
  Extended operator*(int64_t Factor) const { return {Infinities * Factor, Finite * Factor}; }
  bool operator<(const Extended &X) const {
    return Infinities != X.Infinities ? Infinities < X.Infinities : Finite < X.Finite;
  }
};

struct Interval {
  Extended Least, Most;

  static Interval of(const CounterRanges::Range &R) {
    return {R.Least ? *R.Least : Extended::infinity(-1), R.Most ? *R.Most : Extended::infinity(1)};
  }
  /// Adds a linear term, given its values at the corners of its region.
  void add(std::initializer_list<Extended> Corners) {
    Least = Least + std::min(Corners);
    Most = Most + std::max(Corners);
  }
};

} // namespace

CounterRanges::Range CounterRanges::of(const Statement &S, unsigned Depth) {
  std::optional<Range> &Entry = Known[S.Id][Depth];
  if (Entry)
    return *Entry;
  // Neighbours in one block have one domain.
  if (const Statement *Before = S.Id ? &N.Statements[S.Id - 1] : nullptr;
      Before && Before->depth() == S.depth() &&
      isl_set_plain_is_equal(Before->Domain.get(), S.Domain.get()) == isl_bool_true)
    return *(Entry = of(*Before, Depth));
  return *(
      Entry = {minimum(S.Domain, Poly::symbol(Depth)), maximum(S.Domain, Poly::symbol(Depth))});
}

SubscriptTests::SubscriptTests(const Statement &From, const Access &A, const Statement &To,
                               const Access &B, CounterRanges &Ranges)
    : From(From), To(To), Ranges(Ranges), Common(commonDepth(From, To)) {
  // Without one element type, an access may cover more cells than its subscripts name.
  if (!A.isAffine() || !B.isAffine() || !A.Target->ElementType)
    return;
  for (auto [X, Y] : zip(A.Subscripts, B.Subscripts))
    if (Poly Symbolic = X.Symbolic - Y.Symbolic; Symbolic.isValid())
      Equations.push_back({X.Row, Y.Row, std::move(Symbolic)});
}

SubscriptTests::Signs SubscriptTests::carriedAt(unsigned Depth) const {
  Signs Vector{};
  std::fill_n(Vector.begin(), Depth, Sign::Zero);
  if (Depth < Common)
    Vector[Depth] = Sign::Forward;
  return Vector;
}

bool SubscriptTests::isDivisible(const Equation &E, const Signs &Vector) const {
  DynamicAPInt Divisor(E.Symbolic.content());
  auto Include = [&](const DynamicAPInt &X) { Divisor = gcd(abs(Divisor), abs(X)); };
  for (unsigned D = 0; D < std::max(From.depth(), To.depth()); ++D) {
    DynamicAPInt Source(E.Source.Coef[D]), Sink(E.Sink.Coef[D]);
    Include(Source - Sink);
    if (Vector[D] != Sign::Zero)
      Include(Sink);
  }
  DynamicAPInt Gap = DynamicAPInt(E.Sink.Const) - E.Source.Const;
  return (Divisor == 0 ? Gap : Gap % Divisor) == 0;
}

bool SubscriptTests::isWithinBounds(const Equation &E, const Signs &Vector) const {
  if (!E.Symbolic.isZero())
    return true;
  Extended Gap = Extended(E.Source.Const) - E.Sink.Const;
  Interval Sum{Gap, Gap};
  for (unsigned D = 0; D < std::max(From.depth(), To.depth()); ++D) {
    int64_t A = E.Source.Coef[D], B = E.Sink.Coef[D];
    if (A == B && (A == 0 || Vector[D] == Sign::Zero))
      continue;
    Interval I = D < From.depth() ? Interval::of(Ranges.of(From, D)) : Interval();
    Interval J = D < To.depth() ? Interval::of(Ranges.of(To, D)) : Interval();
    if (Vector[D] == Sign::Any) {
      Sum.add({I.Least * A, I.Most * A});
      Sum.add({Extended() - J.Least * B, Extended() - J.Most * B});
      continue;
    }
    // The pairs (i, j) of one loop lie on a diagonal, or in the triangle on one side of it.
    Extended Low = std::min(I.Least, J.Least), High = std::max(I.Most, J.Most);
    auto At = [&](const Extended &X, const Extended &Y) { return X * A - Y * B; };
    if (Vector[D] == Sign::Zero)
      Sum.add({At(Low, Low), At(High, High)});
    else if (!(Low < High))
      return false;
    else if (Vector[D] == Sign::Forward)
      Sum.add({At(Low, Low + 1), At(Low, High), At(High - 1, High)});
    else
      Sum.add({At(Low + 1, Low), At(High, Low), At(High, High - 1)});
  }
  return !(Extended() < Sum.Least) && !(Sum.Most < Extended());
}

bool SubscriptTests::canRefine(Signs Vector) const {
  if (!all_of(Equations, [&](const Equation &E) {
        return isDivisible(E, Vector) && isWithinBounds(E, Vector);
      }))
    return false;
  // A counter that no subscript has would triple the search and decide nothing.
  for (unsigned D = 0; D < Common; ++D)
    if (Vector[D] == Sign::Any &&
        any_of(Equations, [&](const Equation &E) { return E.Source.Coef[D] || E.Sink.Coef[D]; }))
      return any_of(std::array{Sign::Zero, Sign::Forward, Sign::Backward}, [&](Sign Choice) {
        Vector[D] = Choice;
        return canRefine(Vector);
      });
  return true;
}

bool SubscriptTests::passesGcd(unsigned Depth) const {
  return all_of(Equations, [&](const Equation &E) { return isDivisible(E, carriedAt(Depth)); });
}

bool SubscriptTests::passesBanerjee(unsigned Depth) const { return canRefine(carriedAt(Depth)); }

std::vector<Distance> SubscriptTests::directions(unsigned Depth, DependenceTest LastTest) const {
  std::vector<Distance> Result(Depth, Distance::of(0));
  for (unsigned D = Depth; D < Common; ++D) {
    auto Allows = [&](Sign Choice) {
      Signs Vector = carriedAt(Depth);
      if (D == Depth)
        return Choice == Sign::Forward;
      Vector[D] = Choice;
      return LastTest == DependenceTest::Gcd || canRefine(Vector);
    };
    Result.push_back({Allows(Sign::Forward), Allows(Sign::Zero), Allows(Sign::Backward)});
  }
  return Result;
}

} // namespace weft
