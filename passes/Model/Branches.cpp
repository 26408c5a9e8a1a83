// Finds the accesses that happen whichever way a branch on data goes.
//
//   if (c) a[i] = x; else a[i] = y;   becomes   a[i] = c ? x : y;
#include "Stages.h"

using namespace llvm;

namespace weft {

using RefList = SmallVector<Ref *, 4>;

/// The accesses that lie on just some of the ways to \p Meeting.
static RefList refsWithin(Trace &T, const Reunion &Meeting) {
  const TraceBlock *Fork = Meeting.Where.Block->Dominator;
  RefList Found;
  for (Ref &R : T.Refs)
    if (const TraceBlock *Block = &R.sureBlock();
        Block->Loop == Fork->Loop && !Block->dominates(Fork) &&
        any_of(Meeting.Edges, [&](const TraceEdge &Edge) { return Block->dominates(Edge.From); }))
      Found.push_back(&R);
  return Found;
}

/// For each edge, the last of \p Refs that \p Matches and comes before it on every path. Empty if
/// some edge has none.
static RefList findOnEachWay(const Reunion &Meeting, const RefList &Refs,
                             function_ref<bool(const Ref &)> Matches) {
  RefList Found;
  for (const TraceEdge &Edge : Meeting.Edges) {
    Ref *&Last = Found.emplace_back(nullptr);
    for (Ref *R : Refs)
      if (Matches(*R) && R->sureBlock().dominates(Edge.From) &&
          (!Last || Last->Where.At < R->Where.At))
        Last = R;
    if (!Last)
      return {};
  }
  return Found;
}

void findSureAccesses(Trace &T) {
  for (const Reunion &Meeting : T.Reunions) {
    RefList Refs = refsWithin(T, Meeting);
    for (const Ref *First : Refs) {
      auto IsSame = [&](const Ref &R) {
        return R.Type == First->Type && R.Address.isValid() && R.Address == First->Address;
      };
      for (Ref *R : findOnEachWay(Meeting, Refs, IsSame))
        R->Throughout = Meeting.Where.Block;
    }
  }
}

/// Whether \p Stores, one for each edge, can wait until the ways meet.
static bool canWait(const Trace &T, const Reunion &Meeting, const RefList &Stores) {
  // Every path passes one of them. The shares tell whether any passes two.
  double Share = 0;
  for (const Ref *Store : SmallPtrSet<Ref *, 4>(Stores.begin(), Stores.end()))
    Share += Store->Where.Block->Share;
  return Share == Meeting.Where.Block->Share && none_of(Stores, [&](const Ref *Store) {
           return T.isDisturbed(*Store, Meeting.Where, /*OrRead=*/true, Stores);
         });
}

static void merge(Nest &N, Trace &T, const Reunion &Meeting, const RefList &Stores) {
  Ref Merged = *Stores.front();
  PendingValue Choice{.Kind = PendingValue::Merge,
                      .Where = Meeting.Where,
                      .Source = Merged.Source,
                      .Edges = Meeting.Edges};
  for (const Ref *Store : Stores)
    Choice.Values.push_back(Store->Stored);
  Merged.Where = T.justAfter(Meeting.Where);
  Merged.Stored = T.addPending(N, std::move(Choice), Merged.Type);
  for (Ref *Store : Stores) {
    Store->Stored = nullptr;
    Store->Target = nullptr;
  }
  T.Refs.push_back(std::move(Merged));
}

void mergeStores(Nest &N, Trace &T) {
  // From here on, a store must run in the very block that it counts for.
  for (Ref &R : T.Refs)
    if (R.Stored)
      R.Throughout = nullptr;
  for (const Reunion &Meeting : T.Reunions) {
    RefList Refs = refsWithin(T, Meeting);
    for (const Ref *First : Refs) {
      auto IsSame = [&](const Ref &R) {
        return R.Stored && R.IsAffine && !R.Target->IsVariable && R.namesSameCell(*First);
      };
      if (RefList Stores = findOnEachWay(Meeting, Refs, IsSame);
          !Stores.empty() && canWait(T, Meeting, Stores))
        merge(N, T, Meeting, Stores);
    }
  }
}

} // namespace weft
