// The body of a register tile as straight-line code. Cost prices it and CodeGen emits it.
//
// Building it does the scalar replacement: a cell is loaded once, a stored value is used from its
// register, a cell that the stream does not move becomes an accumulator, and a value that the
// next iteration reads is carried to it. Rows that the lanes cut across are transposed in blocks.
#ifndef WEFT_PLAN_REGISTERTILE_H
#define WEFT_PLAN_REGISTERTILE_H

#include "weft/Plan/Frame.h"
#include "weft/Plan/Storage.h"
#include "weft/Support/Machine.h"

namespace weft {

/// Accesses whose subscripts differ by constants, so that it is known which of them meet.
struct Family {
  Location Where;
  /// One member; a cell's offset is counted from the cell that it names at the tile's origin.
  unsigned Piece = 0;
  const Access *Leader = nullptr;
  /// How the subscripts change along each of the piece's loops.
  llvm::SmallVector<Point, 8> Steps = {};
  Point LeaderOffset{}, StreamStep{}, LaneStep{};
  bool IsWritten = false, IsCached = true, IsTemporary = false;
  /// It is one cell, of a reduction along the lanes: each lane keeps a partial result.
  bool IsFolded = false;
};

/// One statement at one point of the tile, for one vector of lanes.
struct Instance {
  unsigned Piece = 0, Lanes = 1;
  /// Its offset along each loop inside the stream, and along the stream.
  Point At{};
  int64_t StreamAt = 0;
  /// The same offset, in the statement's counters.
  Point Counters{};
};

using OpId = unsigned;
constexpr OpId NoOp = ~0U;

struct TileOp {
  enum KindType : uint8_t {
    Leaf,      ///< Source, which is invariant or an index.
    Compute,   ///< Source, applied to Inputs.
    Splat,     ///< Inputs[0] in every lane.
    Shuffle,   ///< Lane i is lane Picks[i] of Inputs[i].
    Load,      ///< The cells from Offset on, or at the address Inputs[0].
    LoadBlock, ///< Lanes by Lanes cells from Offset on, along the lanes and the stream.
    Column,    ///< Stream step Picks[0] of the block Inputs[0].
    Carried, ///< Next, from the iteration before; at first, the lanes Picks of the cells at Offset.
    Store,   ///< Inputs[0] to the cells from Offset on, or to the address Inputs[1].
    StoreBlock, ///< One input for each stream step.
  };
  KindType Kind = Leaf;
  unsigned Lanes = 1;
  llvm::Type *Type = nullptr;
  const Expr *Source = nullptr;
  llvm::SmallVector<OpId, 3> Inputs = {};
  llvm::SmallVector<unsigned, 2> Picks = {};
  /// It takes effect only in lanes where this is true.
  OpId Guard = NoOp, Next = NoOp;
  const Access *Memory = nullptr;
  unsigned Family = 0;
  Point Offset{};
  /// The instances that need it, for its mask; the first made it.
  llvm::SmallVector<unsigned, 2> Users = {};
  /// It runs once: before the stream loop, or for a store, after it.
  bool IsInvariant = false;
  bool IsLive = false;
};

/// Rows a multiple of this many bytes apart fall into one or two sets of an L1 cache.
constexpr int64_t ThrashingStride = 2048;

/// Past this many loads of single lanes, masks cost more code than a partial tile is worth.
constexpr size_t MaxLaneLoads = 60;

/// How the steps run that whole windows leave at the end of a stream.
enum class LastWindow : uint8_t {
  /// As a whole window that overlaps the one before it, where a second run does no harm.
  Overlaps,
  Masked,
  Scalar
};

struct RegisterTile {
  unsigned StreamDepth = 0;
  /// Stream iterations that one pass through the body does.
  int64_t Window = 1;
  std::vector<Frame> Frames;
  std::vector<Family> Families;
  std::vector<Instance> Instances;
  /// Inputs come before their users. Only the live ones matter.
  std::vector<TileOp> Ops;
  /// A condition that is the same throughout the tile; nothing runs unless it holds.
  const Expr *Premise = nullptr;
  /// The lanes follow the stream, and no cell in a register is shared by two of its steps.
  bool AreStepsApart = false;

  /// Whether running some iterations a second time changes nothing.
  bool isIdempotent() const;
  /// How many of the loops just outside the stream of \p P leave the accumulators where they are.
  unsigned countRounds(const Piece &P) const;
  LastWindow lastWindow(const Nest &N, const Machine &Core) const;
  /// The cells from one lane of \p Op to the next, if it moves whole vectors with gaps; otherwise
  /// 0.
  int64_t spacingOf(const Nest &N, const TileOp &Op, const Machine &Core) const;
  /// The accesses made lane by lane: by one pass through the body, or before and after the loop.
  size_t countScattered(const Nest &N, const Machine &Core, bool InLoop) const;
  /// LLVM compares all pairs of a block's accesses, and takes minutes over a thousand. Such a tile
  /// would be no faster than plain loops anyway.
  bool isTooScattered(const Nest &N, const Machine &Core) const;
  /// The cells that it would load one by one under masks, where \p Core has no such load.
  size_t countLaneLoads(const Nest &N, const Machine &Core) const;
  /// The rows of the user's arrays that the stream walks along, each lane's among them.
  size_t countStreams(const Nest &N) const;
  /// The separate rows of arrays and buffers that the body walks, where one access is one row.
  size_t countRows() const;
  /// Whether those would evict one another if they all fell into one set of the L1 cache.
  bool mayThrash(int64_t Ways) const { return int64_t(countRows()) > Ways + Ways / 4; }
};

/// The families of the innermost loop \p Text; fails if a piece has no frame.
std::optional<RegisterTile> findFamilies(const Nest &N, Pieces Text);
/// The family of \p A in piece number \p Index, and its offset there.
std::pair<unsigned, Point> familyOf(const RegisterTile &Tile, Pieces Text, unsigned Index,
                                    const Access &A);
/// A tile for masks has a window of one, and carries only accumulators.
std::optional<RegisterTile> buildRegisterTile(const Nest &N, Pieces Text, bool ForMasks = false);

/// Whether \p L, a loop inside the stream of \p P, is a window of the stream itself.
inline bool followsStream(const Piece &P, const Level &L) {
  return L.Value == P.Levels[P.streamDepth()].Value;
}
/// Whether partial tiles run under masks; otherwise they run row by row, or else unjammed.
bool usesMasks(Pieces Text);
/// With independent lanes, that order is legal wherever the unjammed one is.
bool canRunRowByRow(Pieces Text);
/// \p Text with its jammed loops moved back outside the stream, and its lanes left inside.
std::vector<Piece> rowByRow(Pieces Text);
/// \p Text with the loops across the stream moved back outside it.
std::vector<Piece> unjammed(Pieces Text);

} // namespace weft

#endif
