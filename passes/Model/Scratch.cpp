// Gives each iteration of the outer loops its own copy of a work array.
//
//   for i: { for j: t[j] = f(i, j);  for j: use(t[j]) }
//   becomes   for i: { for j: T[i][j] = f(i, j);  for j: use(T[i][j]);  if (i is last) t = T[i] }
//
// The iterations are then independent. That is right when each reads only cells that it has
// written itself, and the last one writes every cell that any does.
#include "Stages.h"

using namespace llvm;

namespace weft {

/// The loops around all of \p Life that move through some result and never through \p Work.
static unsigned findPrivateDepth(const Array &Work, ArrayRef<Statement> Life) {
  unsigned Depth = commonDepth(Life.front(), Life.back());
  Point MovesResult{};
  for (const Statement &S : Life)
    for (const Access *A : S.accesses())
      for (const Subscript &Index : A->Subscripts)
        for (unsigned D = 0; D < Depth; ++D) {
          MovesResult[D] |= A->IsWrite && !A->Target->IsVariable && Index.Row.Coef[D] != 0;
          if (A->Target == &Work && Index.Row.Coef[D] != 0)
            Depth = D;
        }
  // A time loop gains nothing: its steps depend on one another in any case.
  while (Depth > 0 && !MovesResult[Depth - 1])
    --Depth;
  return Depth;
}

/// Whether an earlier write in the same outer iteration comes before each instance of \p Read.
static bool isCovered(const Nest &N, const Statement &Reader, const Access &Read,
                      ArrayRef<Statement> Life, unsigned Depth) {
  isl::set Exposed = Read.Relation.domain().intersect_params(N.Context);
  for (const Statement &Writer : Life) {
    if (Writer.Write->Target != Read.Target)
      continue;
    isl::map Pairs =
        withEqualPrefix(Writer.Write->Relation.apply_range(Read.Relation.reverse()), Depth);
    for (int D = int(Depth); D < int(commonDepth(Writer, Reader)); ++D) {
      Exposed = uncovered(Exposed, Pairs.order_lt(isl::dim::in, D, isl::dim::out, D).range());
      Pairs = Pairs.equate(isl::dim::in, D, isl::dim::out, D);
    }
    if (&Writer < &Reader)
      Exposed = uncovered(Exposed, Pairs.range());
  }
  return isEmpty(Exposed);
}

static std::vector<Subscript> counters(unsigned Count) {
  std::vector<Subscript> Result(Count);
  for (unsigned D = 0; D < Count; ++D)
    Result[D].Row = Linear::counter(D);
  return Result;
}

/// { [outer iteration, cell] } for the cells that the last iteration writes; null unless the
/// array is private to an iteration.
static isl::set findFinalCells(const Nest &N, const Array &Work, ArrayRef<Statement> Life,
                               unsigned Depth) {
  isl::set Written = isl::set::empty(universe(N.isl(), Depth + 1).get_space());
  for (const Statement &S : Life)
    for (const Access *A : S.accesses()) {
      if (A->Target != &Work)
        continue;
      if (!A->isAffine() || (A->IsWrite ? A->IsConditional : !isCovered(N, S, *A, Life, Depth)))
        return {};
      std::vector<Subscript> Place = counters(Depth);
      Place.push_back(A->Subscripts.front());
      if (A->IsWrite)
        Written = Written.unite(S.Domain.apply(relationOf(N, S.depth(), Place))).coalesce();
    }
  isl::set Final =
      Written.intersect(resized(resized(Written, Depth).lexmax(), Depth + 1)).coalesce();
  Poly Cell = Poly::symbol(Depth);
  return isSubset(valuesOf(Written, Cell).intersect_params(N.Context), valuesOf(Final, Cell))
             ? Final
             : isl::set();
}

static void privatize(Nest &N, const Array &Work, size_t Last, unsigned Depth,
                      const isl::set &Final) {
  Array &Private = N.Arrays.emplace_back();
  Private.Id = N.Arrays.size() - 1;
  Private.IsVariable = Private.IsWritten = true;
  Private.Counters = Depth;
  Private.Strides.resize(Depth + 1);
  Private.ElementType = Work.ElementType;
  Private.Source = Work.Source;
  Private.Cells = Final;
  auto Relate = [&](Access &A, const isl::set &Domain) {
    A.Relation = relationOf(N, dimensions(Domain), A.Subscripts).intersect_domain(Domain);
  };
  Instruction *Store = nullptr;
  for (Access &A : N.Accesses)
    if (A.Target == &Work) {
      std::vector<Subscript> Outer = counters(Depth);
      A.Subscripts.insert(A.Subscripts.begin(), Outer.begin(), Outer.end());
      A.Target = &Private;
      Store = A.IsWrite ? A.Source : Store;
      Relate(A, A.Relation.domain());
      Private.Cells = Private.Cells.unite(A.Relation.range()).coalesce();
    }

  Access &Read =
      N.Accesses.emplace_back(Access{&Private, false, Work.ElementType, counters(Depth + 1)});
  Access &Write =
      N.Accesses.emplace_back(Access{&Work, true, Work.ElementType, {Read.Subscripts.back()}});
  Write.Source = Store;
  Relate(Read, Final);
  Relate(Write, Final);
  const Statement &Before = N.Statements[Last];
  Statement Copy{.Loops = Before.Loops,
                 .Domain = Final,
                 .Write = &Write,
                 .Value = N.Exprs.load(Read),
                 .Reads = {&Read},
                 .Where = Before.Where};
  Copy.Loops.resize(Depth);
  Copy.Loops.push_back(
      &N.Loops.emplace_back(NestLoop{unsigned(N.Loops.size()), Depth, Copy.Loops.back()}));
  while (Last + 1 < N.Statements.size() &&
         commonDepth(N.Statements[Last], N.Statements[Last + 1]) > Depth)
    ++Last;
  N.Statements.insert(N.Statements.begin() + ptrdiff_t(Last) + 1, std::move(Copy));
}

void privatizeScratchArrays(Nest &N) {
  for (size_t Index = 0, Count = N.Arrays.size(); Index < Count; ++Index) {
    const Array &Work = N.Arrays[Index];
    if (Work.IsVariable || !Work.IsWritten || Work.rank() != 1 || Work.hasTables() ||
        !Work.ElementType || Work.Cells.is_null())
      continue;
    ArrayRef<Statement> Life = lifeOf(N, Work);
    unsigned Depth = Life.size() > 1 ? findPrivateDepth(Work, Life) : 0;
    if (Depth == 0 || Depth >= MaxDepth - 1)
      continue;
    if (isl::set Final = findFinalCells(N, Work, Life, Depth); !Final.is_null())
      privatize(N, Work, &Life.back() - N.Statements.data(), Depth, Final);
  }
}

} // namespace weft
