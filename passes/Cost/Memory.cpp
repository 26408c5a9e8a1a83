// The cache model. A loop reuses data in a cache if what one of its iterations touches fits;
// the loop then misses once for each line that it touches at all.
//
// Rows a power of two apart compete for the same sets, so a short row counts as the share of the
// cache that its stride denies to others. A stride known only at run time may be such a one.
#include "weft/Cost/CostModel.h"

using namespace llvm;

namespace weft {
namespace {

/// The power of two that a stride known only at run time is taken to be a multiple of.
constexpr int64_t AssumedStrideAlignment = 256;
/// Whole rows this short are taken to follow one another with no gap.
constexpr double ShortRowBytes = 256;
/// The pages that the first-level TLB holds; much the same on all current cores.
constexpr int64_t FirstTlbEntries = 64;

struct Cache {
  double Bytes;
  /// Addresses this far apart share a set.
  int64_t WayBytes;
  /// The cycles of a miss: for each line, and for each run of lines before prefetching starts.
  double PerLine, PerRun;
  /// It holds pages: it is the TLB.
  bool IsPaged = false;
};

/// The part of one array that some references touch, as runs of consecutive bytes.
struct Footprint {
  const Access *Leader;
  const Copy *Buffer;
  std::array<double, MaxDepth> Spans{};
  Point Least{}, Most{};
  /// Whether it covers all that the nest does along each dimension.
  std::array<bool, MaxDepth> IsWhole{};
  double Cells = 0;
  bool IsWritten = false;
};

struct Traffic {
  double Bytes = 0, Cycles = 0;
};

class CacheModel {
public:
  CacheModel(const Nest &N, Pieces Whole, ArrayRef<Frame> Frames, const Sizes &Assumed)
      : N(N), Whole(Whole), Frames(Frames), Assumed(Assumed) {}

  /// For all runs of the loop at \p Depth around \p Text.
  double missCycles(Pieces Text, unsigned Depth, const Cache &C);

private:
  struct Measure {
    std::vector<Footprint> Parts;
    double Repeats = 0;
  };
  const Measure &measure(Pieces Text, unsigned Depth);
  Traffic trafficOf(const Footprint &F, const Cache &C) const;
  Traffic trafficOf(const Measure &M, const Cache &C) const;

  const Nest &N;
  Pieces Whole;
  ArrayRef<Frame> Frames;
  const Sizes &Assumed;
  std::map<std::tuple<const Piece *, size_t, unsigned>, Measure> Known;
};

} // namespace

static bool coversSameShape(const Footprint &F, const Access &A, const Copy *Buffer,
                            const std::array<double, MaxDepth> &Spans) {
  if (F.Leader->Target != A.Target || F.Buffer != Buffer || !A.isAffine() || !F.Leader->isAffine())
    return false;
  for (unsigned D = 0; D < A.Subscripts.size(); ++D) {
    // Short spans of different counters, as for a[i][k] and a[j][k], are different places.
    bool IsSameCounter = A.Subscripts[D].Row.Coef == F.Leader->Subscripts[D].Row.Coef;
    if (Spans[D] > 1.5 * F.Spans[D] || F.Spans[D] > 1.5 * Spans[D] ||
        (!IsSameCounter && F.Leader->Source &&
         F.Leader->Source->getParent() == (A.Source ? A.Source->getParent() : nullptr) &&
         Spans[D] < 200))
      return false;
  }
  return true;
}

const CacheModel::Measure &CacheModel::measure(Pieces Text, unsigned Depth) {
  auto [Entry, IsNew] = Known.try_emplace({Text.data(), Text.size(), Depth});
  Measure &M = Entry->second;
  for (const Piece &P : Text.take_front(IsNew ? Text.size() : 0)) {
    Window W(P, Frames[&P - Whole.data()], Assumed, Depth),
        All(P, Frames[&P - Whole.data()], Assumed, 0);
    M.Repeats = std::max(M.Repeats, W.repeats());
    for (const Access *A : P.Source->accesses()) {
      if (A->Target->isScalar() && A->Target->rank() == P.Source->depth() && Text.size() > 1)
        continue;
      const Copy *Buffer = P.copyOf(*A);
      Footprint Own{A, Buffer && Buffer->Depth < Depth ? Buffer : nullptr};
      for (auto [D, S] : enumerate(A->Subscripts)) {
        Own.Spans[D] = W.span(S.Row);
        Own.IsWhole[D] = S.Row.counters() > 0 && Own.Spans[D] >= All.span(S.Row);
        Own.Least[D] = Own.Most[D] = S.Row.Const;
      }
      auto Same = find_if(M.Parts, [&](const Footprint &F) {
        return coversSameShape(F, *A, Own.Buffer, Own.Spans);
      });
      Footprint &F = Same != M.Parts.end() ? *Same : M.Parts.emplace_back(Own);
      F.IsWritten |= A->IsWrite;
      F.Cells = std::max(F.Cells, cellsIn(W, *A));
      for (unsigned D = 0; D < MaxDepth; ++D) {
        F.Least[D] = std::min(F.Least[D], Own.Least[D]);
        F.Most[D] = std::max(F.Most[D], Own.Most[D]);
      }
    }
  }
  return M;
}

Traffic CacheModel::trafficOf(const Footprint &F, const Cache &C) const {
  const Array &A = *F.Leader->Target;
  double Element = double(N.bytesOf(F.Buffer ? F.Buffer->type() : F.Leader->Type));
  double Run = Element, Runs = 1, Box = 1;
  int64_t Alignment = 0;
  if (!F.Leader->isAffine())
    return {std::min(F.Cells * LineBytes, C.Bytes / 4), F.Cells * C.PerLine / 8};
  for (unsigned D = A.rank(); D-- > 0;) {
    Box *= F.Spans[D];
    double Span = F.Spans[D] + double(std::min<int64_t>(F.Most[D] - F.Least[D], 8));
    std::optional<int64_t> Stride = A.Strides[D].asConstant();
    bool IsKnown = Stride && *Stride > 0;
    bool Adjoins =
        !IsKnown && Runs == 1 && Run <= ShortRowBytes && D + 1 < A.rank() && F.IsWhole[D + 1];
    if (F.Buffer || A.IsVariable || Adjoins)
      Run *= Span;
    else if (IsKnown && Runs == 1 && double(*Stride) <= Run + LineBytes)
      Run += (Span - 1) * double(*Stride);
    else if (Runs *= Span; Span > 1 && !Alignment)
      Alignment = IsKnown ? std::gcd(*Stride, C.WayBytes) : AssumedStrideAlignment;
  }
  // A diagonal touches fewer cells than its box holds.
  if (F.Cells < Box && Runs > 1)
    Run = std::max(Element, Run * F.Cells / Box);
  if (C.IsPaged)
    return {Runs * std::ceil(Run / PageBytes) * PageBytes, Runs > 1 ? Runs * C.PerRun : 0};
  double Lines = (Run - Element) / LineBytes + 1;
  // Short runs overlap their misses; longer ones wait for the prefetcher to notice them.
  double Startup = C.PerRun * (F.Buffer ? 0.2 : 1 + std::min(Lines, 32.0) / 8);
  double Cycles = Runs * (Lines * C.PerLine * (F.IsWritten ? 1.6 : 1) + Startup);
  return {Runs * std::max(Lines * LineBytes, double(Alignment)), Cycles};
}

Traffic CacheModel::trafficOf(const Measure &M, const Cache &C) const {
  Traffic Sum;
  for (const Footprint &F : M.Parts) {
    Traffic Part = trafficOf(F, C);
    Sum = {Sum.Bytes + Part.Bytes, Sum.Cycles + Part.Cycles};
  }
  return Sum;
}

double CacheModel::missCycles(Pieces Text, unsigned Depth, const Cache &C) {
  const Measure &All = measure(Text, Depth);
  Traffic Once = trafficOf(All, C);
  // A nest that fits is called on data that is already there.
  if (Depth == 0 && Once.Bytes <= C.Bytes)
    return 0;
  if (Depth >= Text.front().streamDepth() ||
      trafficOf(measure(Text, Depth + 1), C).Bytes <= C.Bytes)
    return All.Repeats * Once.Cycles;
  // Just past the capacity, part of the reuse survives.
  double Kept = std::max(0.0, 2 - trafficOf(measure(Text, Depth + 1), C).Bytes / C.Bytes);
  double Cycles = 0;
  for (const std::shared_ptr<const Copy> &Made : Text.front().Copies)
    for (const Footprint &F : All.Parts)
      if (Made->Depth == Depth && is_contained(Made->Members, F.Leader))
        Cycles += All.Repeats * trafficOf(F, C).Cycles;
  for (Pieces Child : childrenAt(Text, Depth + 1))
    Cycles += missCycles(Child, Depth + 1, C);
  return Kept * All.Repeats * Once.Cycles + (1 - Kept) * Cycles;
}

double priceMemory(const Nest &N, Pieces Text, ArrayRef<Frame> Frames, const Sizes &Assumed,
                   const Machine &Core) {
  // Measured with streams and with strided reads; the share of each cache allows for conflicts
  // between arrays.
  const Cache Caches[] = {{0.9 * double(Core.L1Bytes), Core.L1Bytes / Core.L1Ways, 1.2, 2},
                          {0.75 * double(Core.L2Bytes), PageBytes, 1.8, 6},
                          {0.75 * double(Core.L3Bytes), PageBytes, 5, 25},
                          {double(FirstTlbEntries * PageBytes), PageBytes, 0, 10, true},
                          {double(Core.TlbEntries * PageBytes), PageBytes, 0, 10, true}};
  CacheModel Model(N, Text, Frames, Assumed);
  double Cycles = 0;
  for (const Cache &C : Caches)
    Cycles += Model.missCycles(Text, 0, C);
  return Cycles;
}

} // namespace weft
