// The ways to fill in the loops and numbers that a requested step leaves open.
#include "Forced.h"

using namespace llvm;

namespace weft {

/// Orders are tried among this many innermost loops.
constexpr unsigned MaxPermuted = 4;
constexpr int64_t MaxSkewFactor = 8;

using LoopLists = std::vector<std::vector<std::string>>;

bool isComplete(const Step &S) {
  bool NeedsNumbers = is_contained(
      {StepKind::Skew, StepKind::Tile, StepKind::UnrollJam, StepKind::Vectorize}, S.Kind);
  bool NeedsOther = is_contained({StepKind::Skew, StepKind::Split, StepKind::ArrayCopy}, S.Kind);
  return !S.Loops.empty() && !(NeedsNumbers && S.Numbers.empty()) &&
         !(NeedsOther && S.Other.empty());
}

std::vector<Step> findFusions(const Plan &P, const Step &Request) {
  std::vector<Step> Found;
  for (auto [Index, Late] : enumerate(P.Text))
    for (size_t Before = Index; Before-- > 0 && Late.Shared < Late.depth();) {
      const Piece &Early = P.Text[Before];
      if (sharedDepth(Pieces(&Early, &Late + 1)) < Late.Shared)
        break;
      if (Early.depth() > Late.Shared) {
        Found.push_back({StepKind::Fuse,
                         {Early.Levels[Late.Shared].name(), Late.Levels[Late.Shared].name()},
                         Request.Numbers,
                         Late.Name,
                         Early.Name});
        break;
      }
    }
  return Found;
}

/// The lists of loops around \p P that \p Request could mean.
static LoopLists findLoopLists(const Piece &P, const Step &Request) {
  if (!Request.Loops.empty())
    return {Request.Loops};
  // Only threads and distribution have a use for a tile loop.
  bool TakesTiles = Request.Kind == StepKind::Parallelize || Request.Kind == StepKind::Distribute;
  SmallVector<unsigned> Depths;
  for (auto [Depth, L] : enumerate(P.Levels))
    if ((TakesTiles || !L.isTile()) && !L.isInRegisters())
      Depths.push_back(Depth);
  ArrayRef<unsigned> Loops = Depths;
  LoopLists Lists;
  if (Loops.empty())
    return Lists;
  switch (Request.Kind) {
  case StepKind::Interchange:
    for (auto Order = to_vector(Loops.take_back(MaxPermuted));
         std::ranges::next_permutation(Order).found;)
      Lists.push_back(namesOf(P, Order));
    return Lists;
  case StepKind::Tile:
    // Given sizes are for the outermost loops; otherwise any two or more innermost loops will do.
    if (size_t Count = Request.Numbers.size())
      return Count <= Loops.size() ? LoopLists{namesOf(P, Loops.take_front(Count))} : Lists;
    for (size_t Count = Loops.size(); Count >= std::min<size_t>(Loops.size(), 2); --Count)
      Lists.push_back(namesOf(P, Loops.take_back(Count)));
    return Lists;
  case StepKind::Skew:
    return Loops.size() > 1 ? LoopLists{namesOf(P, Loops.back())} : Lists;
  case StepKind::ScalarReplace:
    return {namesOf(P, Loops.back())};
  case StepKind::UnrollJam:
    // Jamming wants an outer loop; alone, a loop can only be unrolled.
    Loops = Loops.drop_back(Loops.size() > 1);
    break;
  default:
    break;
  }
  for (unsigned Depth : Loops)
    Lists.push_back(namesOf(P, Depth));
  return Lists;
}

/// The most iterations of the innermost loop of \p P whose lines surely stay in L1 together. Rows
/// of unknown length may all fall into one set.
static int64_t longestSafeRun(const Piece &P, const StepContext &Context) {
  std::optional<Frame> F = Frame::of(P);
  int64_t WayBytes = Context.Core.L1Bytes / Context.Core.L1Ways, Longest = INT64_MAX;
  for (const Access *A : P.Source->accesses()) {
    if (!F || !A->isAffine() || A->Target->IsVariable)
      continue;
    Poly Stride;
    for (auto [Moved, Bytes] : zip(subscriptStep(*A, F->Steps[P.depth() - 1]), A->Target->Strides))
      Stride = Stride + Bytes * Moved;
    // A stride of whole lines reaches only some of the sets.
    int64_t Alignment = std::gcd(Stride.asConstant().value_or(WayBytes), WayBytes);
    if (!Stride.isZero() && Alignment > LineBytes)
      Longest = std::min<int64_t>(Longest, Context.Core.L1Ways * (WayBytes / Alignment));
  }
  return Longest;
}

/// The lists of numbers that \p S, whose loops are known, could mean.
static std::vector<std::vector<int64_t>> findNumberLists(const Piece &Through, const Step &S,
                                                         const StepContext &Context) {
  if (!S.Numbers.empty())
    return {S.Numbers};
  if (S.Kind == StepKind::UnrollJam)
    return {{4}, {2}, {8}};
  if (S.Kind == StepKind::Vectorize)
    return {{Context.Core.lanesOf(widestBytes(Context.N, Through))}};
  if (S.Kind != StepKind::Tile)
    return {{}};
  std::vector<std::vector<int64_t>> Lists;
  for (int64_t Side : {32, 16, 64, 128}) {
    std::vector<int64_t> &Sizes = Lists.emplace_back(S.Loops.size(), Side);
    if (Sizes.size() > 1 && findLevel(Context.N, Through, S.Loops.back()) == Through.depth() - 1)
      Sizes.back() = std::clamp<int64_t>(longestSafeRun(Through, Context), 2, Side);
    for (auto [Size, Wanted] : zip(Sizes, Context.Opts.TileSizes))
      Size = Wanted;
  }
  return Lists;
}

/// Whether the loop at \p Depth around the piece \p At carries a dependence.
static bool carries(Plan &P, const std::string &At, unsigned Depth, const StepContext &Context) {
  Pieces Text = loopAround(P, **findPiece(P, Context.N, {}, At), Depth).Text;
  return findBandFacts(Text, Depth, linksWithin(Text, Depth, Context.Deps))[Depth].Carries;
}

/// \p Skew by the least factor that lets its two loops be exchanged, and so tiled. A wavefront
/// also exchanges them, by the least factor with which the inner one then carries nothing.
static Completion completeSkew(Plan P, Step Skew, unsigned Depth, bool WantsWavefront,
                               const StepContext &Context) {
  Step Exchange{StepKind::Interchange, {Skew.Loops.front(), Skew.Other}, {}, "", Skew.At};
  WantsWavefront = WantsWavefront && carries(P, Skew.At, Depth, Context);
  for (int64_t Factor = 1; Factor <= MaxSkewFactor; ++Factor) {
    Plan Trial = P;
    Skew.Numbers = {Factor};
    if (applyChecked(Trial, {Skew, Exchange}, Context))
      continue;
    if (!WantsWavefront)
      return {Skew};
    if (!carries(Trial, Skew.At, Depth, Context))
      return {Skew, Exchange};
  }
  // No factor helps. With the exchange, the refusal names the dependence that is in the way.
  Skew.Numbers = {1};
  return WantsWavefront ? Completion{Skew, Exchange} : Completion{Skew};
}

std::vector<Completion> findCompletions(const Plan &P, const Piece &Through, const Step &Request,
                                        const StepContext &Context) {
  std::vector<Completion> Found;
  for (const std::vector<std::string> &Loops : findLoopLists(Through, Request)) {
    Step S = Request;
    S.Loops = Loops;
    S.At = Through.Name;
    unsigned Depth = findLevel(Context.N, Through, Loops.front()).value_or(0);
    if ((S.Kind == StepKind::Skew || S.Kind == StepKind::Split) && S.Other.empty())
      S.Other = Through.Levels[Depth ? Depth - 1 : std::min(1U, Through.depth() - 1)].name();
    if (S.Kind == StepKind::Skew && S.Numbers.empty()) {
      bool IsBare = Request.Loops.empty() && Request.Other.empty();
      Found.push_back(completeSkew(P, S, Depth, IsBare, Context));
      continue;
    }
    for (const std::vector<int64_t> &Numbers : findNumberLists(Through, S, Context)) {
      S.Numbers = Numbers;
      Found.push_back({S});
    }
  }
  return Found;
}

} // namespace weft
