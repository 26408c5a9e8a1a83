// Follows pointers that the outermost loop swaps in memory, as `u.swap(v)` does.
//
// The walk takes two or three iterations as one, and forwards each stored pointer to the loads of
// its cell. That is right if the cells then hold what they held at first. The stores remain
// statements, so the guard checks that nothing else overlaps the cells.
#include "Tracer.h"

using namespace llvm;

namespace weft {

constexpr unsigned MaxSwapPeriod = 3;

static bool runsOncePerStep(const Ref &R) {
  return R.Where.Block->depth() == 1 && R.Where.Block->Share == 1 && R.Where.Block->IsExact;
}

/// Starts the walk again if \p Read, a pointer that the nest overwrites, may be part of a swap.
bool Tracer::suspectSwaps(const Ref &Read) {
  if (Learned.HasTriedSwaps || !Read.Type->isPointerTy() || N.Where.Loops.size() > 1 ||
      N.Where.Loops.front()->isInnermost())
    return false;
  Learned.HasTriedSwaps = true;
  for (const Ref &R : T.Refs)
    if (R.Stored && R.Type->isPointerTy() && runsOncePerStep(R) && Ints.isInvariant(R.Address))
      Learned.SwappedCells.insert(R.Address);
  if (!Learned.SwappedCells.contains(Read.Address)) {
    Learned.SwappedCells.clear();
    return false;
  }
  Learned.Periods[N.Where.Loops.front()] = 2;
  Learned.Irregular.clear();
  return Learned.WalkAgain = true;
}

void Tracer::followSwap(Ref &R) {
  auto *Store = dyn_cast<StoreInst>(R.Source);
  if (!R.Type->isPointerTy() || (Store && !runsOncePerStep(R))) {
    SwapsAreFollowed = false;
    return;
  }
  Integer Held = Ints.of(Store ? Store->getValueOperand() : R.Source);
  if (!Ints.isInvariant(Held.Value) || !Held.Needs.empty()) {
    SwapsAreFollowed = false;
    return;
  }
  auto [Known, IsNew] = Ints.Contents.try_emplace(R.Address, Held.Value);
  if (Store) {
    Known->second = Held.Value;
    return;
  }
  if (IsNew)
    FirstContents[R.Address] = Held.Value;
  // An exit test may have asked for the value before the walk passed a store.
  SwapsAreFollowed &= Known->second == Held.Value;
  Exprs[R.Source] = Ints.indexOf(Held.Value, R.Type);
}

void Tracer::checkSwaps() {
  for (const Poly &Cell : Learned.SwappedCells)
    for (const Ref &R : T.Refs) {
      if (!R.Stored || pointerPart(N, R.Address) != pointerPart(N, Cell))
        continue;
      std::optional<int64_t> Gap = (R.Address - Cell).asConstant();
      SwapsAreFollowed &=
          Gap && ((*Gap == 0 && isa<StoreInst>(R.Source)) || *Gap >= N.layout().getPointerSize() ||
                  -*Gap >= N.bytesOf(R.Type));
    }
  for (const auto &[Cell, First] : FirstContents)
    SwapsAreFollowed &= Ints.Contents[Cell] == First;
  if (SwapsAreFollowed)
    return;
  Learned.WalkAgain = true;
  Learned.Irregular.clear();
  if (const Loop *Outermost = N.Where.Loops.front(); ++Learned.Periods[Outermost] > MaxSwapPeriod) {
    Learned.Periods.erase(Outermost);
    Learned.SwappedCells.clear();
  }
}

} // namespace weft
