// Estimates the cycles that a plan takes. It never uses isl, so pricing a candidate is cheap.
#ifndef WEFT_COST_COSTMODEL_H
#define WEFT_COST_COSTMODEL_H

#include "weft/Analysis/Dependences.h"
#include "weft/Plan/RegisterTile.h"
#include "weft/Support/Machine.h"
#include <cmath>

namespace weft {

/// The iterations of each source loop that estimates assume, by loop number.
using Sizes = std::vector<double>;

/// Sizes at which the nest is worth a compiler's effort: arrays far larger than the caches.
Sizes typicalSizes(const Nest &N);

/// The values that counter \p D of \p S takes: as many as a constant says, or else as assumed.
inline double extentOf(const Statement &S, unsigned D, const Sizes &Assumed) {
  return S.Extents[D] ? double(S.Extents[D]) : Assumed[S.Loops[D]->Id];
}

/// What one piece covers while the loops outside some depth stand still.
class Window {
public:
  Window(const Piece &P, const Frame &F, const Sizes &Assumed, unsigned Depth);

  /// The number of values that \p Row takes.
  double span(const Linear &Row) const;
  /// Whether a constant bounds that, whatever the sizes.
  bool isBounded(const Linear &Row) const;
  /// Whether that number comes from constants, and not from an assumed size.
  bool isExact(const Linear &Row) const;
  double instances() const { return Instances; }
  /// How many such windows the whole nest has.
  double repeats() const { return Repeats; }

private:
  const Piece &P;
  const Frame &F;
  std::array<double, MaxDepth> Counters{};
  std::array<double, MaxLevels> Loops{};
  std::array<bool, MaxDepth> IsCounterBounded{}, IsCounterExact{};
  double Instances = 1, Repeats = 1;
};

struct Price {
  double Core = 0, Memory = 0;

  /// Prefetching hides most of the smaller part behind the larger.
  double total() const { return std::max(Core, Memory) + 0.35 * std::min(Core, Memory); }
};

/// Cycles for one pass through a register tile's body, and for entering and leaving it.
struct TilePrice {
  double Throughput = 0, Recurrence = 0, Body = 0, Entry = 0;
  /// The values that do not fit the registers.
  double Spills = 0;
};
TilePrice priceTile(const Nest &N, const RegisterTile &Tile, const Machine &Core);
inline double maskedStoreInstructions(const Machine &Core, double Lanes) {
  return Core.HasCheapMaskedStores ? 2 : 5 * Lanes;
}

/// Cycles that the caches and the TLB add to the loop \p Text.
double priceMemory(const Nest &N, Pieces Text, llvm::ArrayRef<Frame> Frames, const Sizes &Assumed,
                   const Machine &Core);

class CostModel {
public:
  CostModel(const Nest &N, const Dependences &Deps, const Machine &Core, const Options &Opts,
            Sizes Assumed)
      : N(N), Deps(Deps), Core(Core), Opts(Opts), Assumed(std::move(Assumed)) {}

  /// The pieces of \p Text share the loops outside \p Depth.
  double cycles(Pieces Text, unsigned Depth) const;
  llvm::SmallVector<Price> priceLoops(Pieces Text, unsigned Depth) const;
  Price priceLoop(Pieces Text) const;
  /// The bytes of the variables that only \p Text uses; infinite if two sizes multiply.
  double variableBytes(Pieces Text) const;
  const Sizes &sizes() const { return Assumed; }

private:
  double coreCycles(Pieces Text, llvm::ArrayRef<Frame> Frames, unsigned Depth) const;
  double tileCycles(Pieces Text, const Frame &F) const;
  double plainCycles(Pieces Text, const Frame &F) const;
  double copyCycles(Pieces Text, llvm::ArrayRef<Frame> Frames) const;

  bool carriesAtUnknownDistance(Pieces Text) const;

  const Nest &N;
  const Dependences &Deps;
  const Machine &Core;
  const Options &Opts;
  Sizes Assumed;
};

/// The cells of \p A that \p W covers.
double cellsIn(const Window &W, const Access &A);

} // namespace weft

#endif
