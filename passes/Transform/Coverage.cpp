#include "Coverage.h"

using namespace llvm;

namespace weft {

bool isCertainWrite(const Statement &S, const Access &A) {
  return A.IsWrite && A.isAffine() && A.IsExact && !A.IsConditional && !S.Predicate;
}

bool isWrittenFirst(Pieces Text, unsigned Depth, const Dependences &Deps,
                    function_ref<bool(const Access &)> IsMember) {
  std::vector<Link> Links =
      linksWithin(Text, Depth, Deps, /*WithRedundant=*/true, /*IsExact=*/true);
  for (auto [Index, P] : enumerate(Text))
    for (const Access *Read : P.Source->Reads) {
      if (!IsMember(*Read))
        continue;
      if (!Read->isAffine() || !Read->IsExact)
        return false;
      isl::set Exposed = Read->Relation.domain().intersect(P.Domain);
      for (const Link &L : Links)
        if (const Dependence &D = *L.Source; L.To == Index && D.ToAccess == Read &&
                                             !D.IsReduction && IsMember(*D.FromAccess) &&
                                             isCertainWrite(*D.From, *D.FromAccess))
          Exposed = uncovered(Exposed, L.Pairs.project_out(isl::dim::set, 0, D.From->depth()));
      if (!isEmpty(Exposed))
        return false;
    }
  return true;
}

} // namespace weft
