#include "Trace.h"

using namespace llvm;

namespace weft {

bool TraceEdge::isExact() const { return IsAffine && From->IsExact; }

unsigned TraceBlock::depth() const { return Loop ? Loop->Model->Depth + 1 : 0; }

bool TraceBlock::dominates(const TraceBlock *Other) const {
  while (Other && Other != this)
    Other = Other->Dominator;
  return Other != nullptr;
}

const TraceBlock *commonDominator(const TraceBlock *A, const TraceBlock *B) {
  while (!A->dominates(B))
    A = A->Dominator;
  return A;
}

const TraceBlock *Trace::subset(const TraceBlock *Parent, const isl::set &Domain) {
  return &Blocks.emplace_back(TraceBlock{Domain, Parent->IsExact, Parent->Loop, Parent});
}

isl::map relationOf(const Nest &N, unsigned Dimensions, ArrayRef<Subscript> Subscripts) {
  return toMap(N.isl(), Dimensions, map_to_vector(Subscripts, std::mem_fn(&Subscript::poly)));
}

bool mayMeet(const isl::map &A, const isl::map &B, unsigned Depth) {
  return !isEmpty(withEqualPrefix(A.apply_range(B.reverse()), Depth));
}

const Expr *Trace::addPending(Nest &N, PendingValue Value, Type *Type) {
  Pending.push_back(std::move(Value));
  return N.Exprs.get({.Kind = Expr::Pending, .Type = Type, .Tag = unsigned(Pending.size() - 1)});
}

Array &Trace::addVariable(Nest &N, Place Where, Type *Type, const Value *Source) {
  Array &Variable = N.Arrays.emplace_back();
  Variable.Id = N.Arrays.size() - 1;
  Variable.IsVariable = Variable.IsWritten = true;
  Variable.Counters = Where.Block->depth();
  Variable.Strides.resize(Variable.Counters);
  Variable.ElementType = Type;
  Variable.Source = Source;
  return Variable;
}

Ref &Trace::addRef(Nest &N, Array &Target, std::vector<Subscript> Subscripts, Type *Type,
                   Place Where, const Expr *Stored) {
  Ref &R = Refs.emplace_back();
  R.Where = Where;
  R.Type = Type;
  R.Stored = Stored;
  R.Target = &Target;
  R.Subscripts = std::move(Subscripts);
  R.Relation = relationOf(N, Dimensions, R.Subscripts);
  return R;
}

Ref &Trace::addVariableRef(Nest &N, Array &Variable, Place Where, const Expr *Stored) {
  std::vector<Subscript> Counters(Variable.rank());
  for (unsigned D = 0; D < Variable.rank(); ++D)
    Counters[D].Row = Linear::counter(D);
  return addRef(N, Variable, std::move(Counters), Variable.ElementType, Where, Stored);
}

/// Whether two accesses in one iteration differ by a constant, which needs no isl to see.
static bool arePlainlyApart(const Ref &A, const Ref &B) {
  if (!A.IsAffine || !B.IsAffine || !A.Target->ElementType ||
      A.Where.Block->Loop != B.Where.Block->Loop)
    return false;
  return any_of(zip(A.Subscripts, B.Subscripts), [](const auto &Pair) {
    const auto &[X, Y] = Pair;
    return X.Row.Coef == Y.Row.Coef && X.Symbolic == Y.Symbolic && X.Row.Const != Y.Row.Const;
  });
}

bool Trace::isDisturbed(const Ref &From, Place To, bool OrRead,
                        ArrayRef<const Ref *> Ignored) const {
  unsigned Depth = From.Where.Block->depth();
  // From a loop's second iteration on, all of its body lies between the two places.
  Order Until = To.At;
  for (const TraceLoop *L = To.Block->Loop; L && L->Model->Depth >= Depth; L = L->Parent)
    Until = L->After.At;
  isl::map Cell;
  for (const Ref &Other : Refs) {
    if (Other.Target != From.Target || (!Other.Stored && !OrRead) ||
        Other.Where.At <= From.Where.At || Other.Where.At >= Until ||
        arePlainlyApart(From, Other) || is_contained(Ignored, &Other))
      continue;
    if (Cell.is_null())
      Cell = From.Relation.intersect_domain(From.Where.Block->Domain.intersect(To.Block->Domain));
    if (mayMeet(Cell, Other.Relation.intersect_domain(Other.Where.Block->Domain), Depth))
      return true;
  }
  return false;
}

} // namespace weft
