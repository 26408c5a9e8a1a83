// Makes a statement of each load and store. Statements.cpp repeats, forwards and drops loads, which
// suits the planner but would show people dependences that their program does not have.
#include "Stages.h"

using namespace llvm;

namespace weft {

MaybeRefusal listAccesses(Nest &N, Trace &T) {
  for (const NestLoop &L : N.Loops)
    if (L.Period > 1)
      return Refusal{"Pointer", "buffers change places in each iteration of '" + nameOf(L) + "'",
                     L.Source->getStartLoc()};

  std::vector<const Ref *> InOrder;
  for (const Ref &R : T.Refs)
    if (!R.Target->IsVariable)
      InOrder.push_back(&R);
  stable_sort(InOrder, [](const Ref *A, const Ref *B) { return A->Where.At < B->Where.At; });
  if (count_if(InOrder, [](const Ref *R) { return R->Stored; }) > MaxStatements)
    return limitRefusal("statements", MaxStatements);

  for (const Ref *R : InOrder) {
    const TraceBlock &Block = *R->Where.Block;
    Access &A =
        N.Accesses.emplace_back(Access{R->Target, R->Stored != nullptr, R->Type, R->Subscripts});
    A.Address = R->IsAffine ? nullptr : R->Pointer;
    A.Relation = R->Relation.intersect_domain(Block.Domain)
                     .project_out(isl::dim::in, Block.depth(), T.Dimensions - Block.depth());
    A.IsExact = R->IsExact;
    A.IsConditional = !Block.IsExact;
    A.Source = R->Source;

    Statement &S = N.Statements.emplace_back();
    S.Id = N.Statements.size() - 1;
    for (const TraceLoop *L = Block.Loop; L; L = L->Parent)
      S.Loops.insert(S.Loops.begin(), L->Model);
    S.Domain = resized(Block.Domain, S.depth());
    if (A.IsWrite)
      S.Write = &A;
    else
      S.Reads = {&A};
  }
  return std::nullopt;
}

} // namespace weft
