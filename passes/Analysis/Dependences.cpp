#include "weft/Analysis/Dependences.h"
#include "weft/Support/SourceNames.h"

using namespace llvm;

namespace weft {

constexpr unsigned MaxDependences = 3000;

static bool haveSameRelation(const Access &A, const Access &B) {
  return isl_map_plain_is_equal(A.Relation.get(), B.Relation.get()) == isl_bool_true;
}

static void addDependences(const Statement &From, const Access &A, const Statement &To,
                           const Access &B, std::vector<Dependence> &List) {
  DependenceKind Kind = !A.IsWrite  ? DependenceKind::Anti
                        : B.IsWrite ? DependenceKind::Output
                                    : DependenceKind::Flow;
  bool IsReduction =
      (&From == &To ? From.Reduction != nullptr : areSameExtremum(From.Reduction, To.Reduction)) &&
      A.namesSameCell(*From.Write) && B.namesSameCell(*To.Write);
  // An update reads and writes one cell, so its dependences come in threes with the same pairs.
  size_t End = List.size(), Begin = End;
  while (Begin > 0 && List[Begin - 1].From == &From && List[Begin - 1].To == &To)
    --Begin;
  const Access *TwinA = nullptr, *TwinB = nullptr;
  for (size_t I = Begin; I < End; ++I) {
    Dependence Twin = List[I];
    bool Matches = TwinA ? Twin.FromAccess == TwinA && Twin.ToAccess == TwinB
                         : Twin.FromAccess->Target == A.Target &&
                               haveSameRelation(*Twin.FromAccess, A) &&
                               haveSameRelation(*Twin.ToAccess, B);
    if (!Matches)
      continue;
    std::tie(TwinA, TwinB) = std::pair(Twin.FromAccess, Twin.ToAccess);
    bool IsWeaker = (Twin.Kind != DependenceKind::Anti || Kind == DependenceKind::Anti) &&
                    (!Twin.IsReduction || IsReduction);
    List.push_back({Kind, &From, &To, &A, &B, Twin.Depth, Twin.Pairs, IsReduction, IsWeaker});
  }
  if (TwinA)
    return;

  isl::map Pairs = A.Relation.apply_range(B.Relation.reverse());
  unsigned Common = commonDepth(From, To);
  for (unsigned Depth = 0; Depth <= Common && !isEmpty(Pairs); ++Depth) {
    int D = int(Depth);
    if (Depth == Common && From.Id >= To.Id)
      break;
    isl::map Carried = Depth == Common ? Pairs : Pairs.order_lt(isl::dim::in, D, isl::dim::out, D);
    if (!isEmpty(Carried))
      List.push_back({Kind, &From, &To, &A, &B, Depth, Carried, IsReduction});
    if (Depth < Common)
      Pairs = Pairs.equate(isl::dim::in, D, isl::dim::out, D);
  }
}

OrRefusal<Dependences> Dependences::compute(Nest &N) {
  Dependences Result;
  for (const Statement &From : N.Statements)
    for (const Statement &To : N.Statements) {
      std::vector<const Access *> Sources = From.accesses(), Sinks = To.accesses();
      for (const Access *A : reverse(Sources))
        for (const Access *B : reverse(Sinks))
          if (A->Target == B->Target && (A->IsWrite || B->IsWrite))
            addDependences(From, *A, To, *B, Result.List);
      if (N.Isl.hasFailed())
        return quotaRefusal();
      if (Result.List.size() > MaxDependences)
        return Refusal{"Limit", "the nest is past the limit of " + std::to_string(MaxDependences) +
                                    " dependences; split it into smaller nests"};
    }
  N.Isl.renewQuota();
  return Result;
}

ArrayRef<Dependence> Dependences::between(const Statement &From, const Statement &To) const {
  auto Key = [](const Dependence &D) { return std::pair(D.From->Id, D.To->Id); };
  auto Range = std::ranges::equal_range(List, std::pair(From.Id, To.Id), {}, Key);
  return ArrayRef(List).slice(Range.begin() - List.begin(), Range.size());
}

std::string describe(const Nest &N, const Dependence &D) {
  static const char *const Kinds[] = {"flow", "anti", "output", "input"};
  unsigned Common = commonDepth(*D.From, *D.To);
  isl::set Distances = D.Pairs.project_out(isl::dim::in, Common, D.From->depth() - Common)
                           .project_out(isl::dim::out, Common, D.To->depth() - Common)
                           .deltas();
  std::vector<std::string> Entries;
  for (SymbolId Depth = 0; Depth < Common; ++Depth) {
    auto Least = minimum(Distances, Poly::symbol(Depth)),
         Most = maximum(Distances, Poly::symbol(Depth));
    Entries.push_back(Least && Least == Most ? itostr(*Least)
                      : Least > 0            ? "<"
                      : Most && *Most < 0    ? ">"
                                             : "*");
  }
  return std::string("the ") + Kinds[int(D.Kind)] + " dependence on '" +
         nameOf(N, *D.FromAccess->Target) + "' from " +
         positionText(locationOf(*D.From, *D.FromAccess)) + " to " +
         positionText(locationOf(*D.To, *D.ToAccess)) +
         (Entries.empty() ? "" : ", at distance (" + join(Entries, ", ") + ")");
}

} // namespace weft
