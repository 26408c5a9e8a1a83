#include "weft/Analysis/Dependences.h"
#include "SubscriptTests.h"
#include "weft/Support/SourceNames.h"

using namespace llvm;

namespace weft {

constexpr unsigned MaxDependences = 3000;

static bool haveSameRelation(const Access &A, const Access &B) {
  return isl_map_plain_is_equal(A.Relation.get(), B.Relation.get()) == isl_bool_true;
}

DependenceKind kindOf(bool FromWrites, bool ToWrites) {
  if (FromWrites)
    return ToWrites ? DependenceKind::Output : DependenceKind::Flow;
  return ToWrites ? DependenceKind::Anti : DependenceKind::Input;
}

/// Returns the costliest test that it needed.
static DependenceTest addDependences(const Statement &From, const Access &A, const Statement &To,
                                     const Access &B, DependenceTest LastTest,
                                     CounterRanges &Ranges, std::vector<Dependence> &List) {
  DependenceKind Kind = kindOf(A.IsWrite, B.IsWrite);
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
    return LastTest;

  SubscriptTests Cheap(From, A, To, B, Ranges);
  DependenceTest Needed = DependenceTest::Gcd;
  unsigned Common = commonDepth(From, To), Equated = 0;
  std::optional<isl::map> Pairs;
  for (unsigned Depth = 0; Depth < Common + (From.Id < To.Id); ++Depth) {
    if (!Cheap.passesGcd(Depth))
      break;
    Needed = std::max(Needed, std::min(LastTest, DependenceTest::Banerjee));
    if (LastTest >= DependenceTest::Banerjee && !Cheap.passesBanerjee(Depth))
      continue;
    isl::map Carried;
    if ((Needed = LastTest) == DependenceTest::Isl) {
      if (!Pairs)
        Pairs = A.Relation.apply_range(B.Relation.reverse());
      for (; Equated < Depth; ++Equated)
        Pairs = Pairs->equate(isl::dim::in, int(Equated), isl::dim::out, int(Equated));
      Carried = Depth == Common
                    ? *Pairs
                    : Pairs->order_lt(isl::dim::in, int(Depth), isl::dim::out, int(Depth));
      if (isEmpty(Carried))
        continue;
    }
    List.push_back({Kind, &From, &To, &A, &B, Depth, Carried, IsReduction});
  }
  return Needed;
}

OrRefusal<Dependences> Dependences::compute(Nest &N, const DependenceOptions &Opts,
                                            Cleared OnCleared) {
  Dependences Result;
  CounterRanges Ranges(N);
  auto Accesses = map_to_vector<0>(N.Statements, std::mem_fn(&Statement::accesses));
  for (const Statement &From : N.Statements)
    for (const Statement &To : N.Statements) {
      for (const Access *A : reverse(Accesses[From.Id]))
        for (const Access *B : reverse(Accesses[To.Id])) {
          if (A->Target != B->Target || (!A->IsWrite && !B->IsWrite && !Opts.WithInput))
            continue;
          size_t Before = Result.List.size();
          DependenceTest Needed =
              addDependences(From, *A, To, *B, Opts.LastTest, Ranges, Result.List);
          if (OnCleared && Result.List.size() == Before)
            OnCleared(*A, *B, Needed);
        }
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

const char *nameOf(DependenceKind Kind) {
  return std::array{"flow", "anti", "output", "input"}[std::to_underlying(Kind)];
}

const char *nameOf(DependenceTest Test) {
  return std::array{"gcd", "banerjee", "isl"}[size_t(Test)];
}

std::string Distance::direction() const {
  if (Forward && Zero && Backward)
    return "*";
  return std::string(Forward ? "<" : "") + (Backward ? ">" : "") + (Zero ? "=" : "");
}

std::vector<Distance> distancesOf(const Dependence &D) {
  unsigned Common = commonDepth(*D.From, *D.To);
  std::vector<Distance> Result(D.Depth, Distance::of(0));
  if (D.Depth == Common)
    return Result;
  isl::set Steps = D.Pairs.project_out(isl::dim::in, Common, D.From->depth() - Common)
                       .project_out(isl::dim::out, Common, D.To->depth() - Common)
                       .deltas();
  for (SymbolId Depth = D.Depth; Depth < Common; ++Depth) {
    int64_t Least = minimum(Steps, Poly::symbol(Depth)).value_or(INT64_MIN),
            Most = maximum(Steps, Poly::symbol(Depth)).value_or(INT64_MAX);
    bool Zero = Least <= 0 && Most >= 0 &&
                (Least == 0 || Most == 0 || !isEmpty(Steps.fix_si(isl::dim::set, Depth, 0)));
    Result.push_back(Least == Most ? Distance::of(Least) : Distance{Most > 0, Zero, Least < 0});
  }
  return Result;
}

std::string describe(const Nest &N, const Dependence &D) {
  std::vector<std::string> Entries;
  for (const Distance &Along : distancesOf(D))
    Entries.push_back(Along.Constant                                  ? itostr(*Along.Constant)
                      : Along.Zero || Along.Forward == Along.Backward ? "*"
                                                                      : Along.direction());
  return std::string("the ") + nameOf(D.Kind) + " dependence on '" +
         nameOf(N, *D.FromAccess->Target) + "' from " +
         positionText(locationOf(*D.From, *D.FromAccess)) + " to " +
         positionText(locationOf(*D.To, *D.ToAccess)) +
         (Entries.empty() ? "" : ", at distance (" + join(Entries, ", ") + ")");
}

} // namespace weft
