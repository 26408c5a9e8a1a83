// Moves a scalar accumulator into the cell where it ends, and puts the statements in final form.
//
//   s = 0; for k: s += x(k); c[i] = f(s)   becomes   c[i] = 0; for k: c[i] += x(k); c[i] = f(c[i])
//
// That needs no buffer when the loops around it are reordered. It is safe when the cell is
// written at the end in any case, and nothing else touches it while the scalar is alive.
#include "Stages.h"
#include "weft/Model/Fold.h"

using namespace llvm;

namespace weft {

static void collectReads(Statement &S) {
  S.Reads.clear();
  forEachNode(S.roots(), [&](const Expr &E) {
    if (E.Read && !is_contained(S.Reads, E.Read))
      S.Reads.push_back(E.Read);
  });
}

ArrayRef<Statement> lifeOf(const Nest &N, const Array &A) {
  ArrayRef<Statement> Life = N.Statements;
  Life = Life.drop_until([&](const Statement &S) { return S.touches(A); });
  while (!Life.empty() && !Life.back().touches(A))
    Life = Life.drop_back();
  return Life;
}

static bool canMoveInto(const Array &Variable, ArrayRef<Statement> Life) {
  const Statement &Final = Life.back();
  const Access &Cell = *Final.Write;
  unsigned Depth = Variable.rank();
  if (Final.depth() != Depth || Final.Predicate || !Cell.isAffine() || Cell.Target == &Variable ||
      Cell.Target->ElementType != Variable.ElementType)
    return false;
  bool Accumulates = false;
  isl::set Started = Final.Domain.subtract(Final.Domain);
  for (const Statement &S : Life) {
    bool Writes = S.Write->Target == &Variable;
    isl::set Outer = resized(S.Domain, Depth);
    if (commonDepth(S, Final) < Depth || (S.touches(Variable) && !isSubset(Outer, Final.Domain)))
      return false;
    // The cell keeps its own value until the scalar is first written.
    isl::set Risky = S.depth() > Depth ? Final.Domain : Started;
    for (const Access *A : S.accesses())
      if (A->Target == Cell.Target && A != &Cell &&
          mayMeet(Cell.Relation.intersect_domain(Risky), A->Relation, Depth))
        return false;
    if (Writes)
      Started = Started.unite(Outer).coalesce();
    Accumulates |= Writes && S.depth() > Depth;
  }
  return Accumulates;
}

static void moveInto(Nest &N, const Array &Variable, Access Cell) {
  for (Access &A : N.Accesses) {
    if (A.Target != &Variable)
      continue;
    isl::set Domain = A.Relation.domain();
    A.Target = Cell.Target;
    A.Subscripts = Cell.Subscripts;
    A.Source = Cell.Source;
    A.Relation = relationOf(N, dimensions(Domain), Cell.Subscripts).intersect_domain(Domain);
  }
}

static bool isCopyToItself(const Statement &S) {
  return S.Value->Kind == Expr::Load && S.Value->Read->namesSameCell(*S.Write) && !S.Predicate;
}

static void finish(Nest &N, Statement &S) {
  S.Reduction = findReduction(S);
  S.Id = &S - N.Statements.data();
  S.Domain = S.Domain.coalesce();
  for (unsigned D = 0; D < S.depth(); ++D)
    S.Extents[D] = constantSpan(valuesOf(S.Domain, Poly::symbol(D))).value_or(0);
  S.Slants.clear();
  std::set<Point> Rows;
  for (const Constraints &Part :
       convexParts(isl::manage(isl_set_remove_redundancies(S.Domain.copy()))))
    for (const Poly &Bound : Part)
      Rows.insert(linearPart(Bound).Coef);
  for (const Point &Row : Rows)
    if (Linear{Row}.counters() > 1)
      S.Slants.insert(std::max(Row, moved({}, Row, -1)));
  for (unsigned D = 0; D < S.depth(); ++D) {
    Point Up = Linear::counter(D).Coef;
    S.HasOwnBounds[D] = Rows.contains(Up) && Rows.contains(moved({}, Up, -1));
  }
  if (!isConvex(S.Domain))
    return;
  for (unsigned D = 0; D < S.depth(); ++D)
    S.IsRectangular[D] = all_of(S.Slants, [&](const Point &Row) { return Row[D] == 0; });
}

void placeAccumulators(Nest &N) {
  for (Statement &S : N.Statements)
    collectReads(S);
  // The innermost go first, so that nested sums end in one cell.
  for (unsigned Rank = MaxDepth; Rank-- > 0;)
    for (const Array &Variable : N.Arrays) {
      if (!Variable.IsVariable || Variable.rank() != Rank)
        continue;
      ArrayRef<Statement> Life = lifeOf(N, Variable);
      if (!Life.empty() && canMoveInto(Variable, Life)) {
        moveInto(N, Variable, *Life.back().Write);
        erase_if(N.Statements, isCopyToItself);
      }
    }
}

void finishStatements(Nest &N) {
  erase_if(N.Statements, [](const Statement &S) { return isEmpty(S.Domain); });
  for (Statement &S : N.Statements)
    finish(N, S);
}

} // namespace weft
