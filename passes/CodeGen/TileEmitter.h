// Emits one register tile: TileBounds.cpp finds where it runs, TileLoops.cpp has its loops and
// edges, TileOps.cpp its body, and TilePrefetch.cpp its prefetches.
//
// The stream's steady range is where every point of the tile runs. What is left before and after
// it, and a tile that the domain cuts across, runs under masks, row by row or unjammed.
#ifndef WEFT_CODEGEN_TILEEMITTER_H
#define WEFT_CODEGEN_TILEEMITTER_H

#include "Loops.h"
#include "weft/Plan/RegisterTile.h"

namespace weft {

class TileEmitter {
public:
  /// A loop around the stream, across which the accumulators stay in registers.
  struct Round {
    SymbolId Counter;
    Range Values;
  };

  TileEmitter(LoopEmitter &Loops, Pieces Text, const isl::set &Known, llvm::ArrayRef<Round> Rounds)
      : Loops(Loops), B(Loops.B), N(Loops.N), Cells(Loops.Cells), Text(Text), Known(Known),
        Rounds(Rounds), Stream(Text.front().streamDepth()) {}
  void run();
  /// Whether the loops of \p Text from \p Depth up to its stream can be rounds.
  static bool areRounds(const Nest &N, Pieces Text, unsigned Depth);

private:
  /// The constraints of one convex part of the domain, with and without the stream in them.
  struct Part {
    std::set<Poly> Along, Edges;
  };

  /// Which points of the body run.
  enum class Cover : uint8_t {
    Whole,
    /// All, and the last window overlaps the one before it.
    Overlapping,
    /// Those that the domain leaves of a tile that it cuts across.
    Partial,
    /// Those of a last window that the stream ends in.
    Tail
  };

  // TileBounds.cpp
  bool findBounds();
  Part sorted(const Constraints &Bounds) const;
  /// \p Bound at the point of the tile where it is least.
  Poly atWorstPoint(Poly Bound) const;
  llvm::Value *isFull(const Part &P);
  Range steadyRange(const Part &P);
  /// Whether some points of the tile start before the others, or with \p Side -1, end after them.
  bool isRagged(int Side) const;
  llvm::Value *findActivePoint();
  llvm::Value *areRowsSpread(const RegisterTile &Body);

  // TileLoops.cpp
  void inRounds(Emit Body, size_t Index = 0);
  /// The iterations from \p From up to, and not including, \p To. Null means no bound.
  void emitEdge(llvm::Value *From, llvm::Value *To);
  void emitStream(const RegisterTile &Body, const RegisterTile *Partial, llvm::Value *IsFull,
                  Range Steady, Range Owned);
  void emitTwoParts(const RegisterTile &Body);
  void emitSteady(const RegisterTile &Body, Range Steps, Cover Points);

  // TileOps.cpp
  void prepare(const RegisterTile &Body, Range Steps, Cover Points);
  bool isMasked() const { return Covered == Cover::Partial || Covered == Cover::Tail; }
  void emitOps(bool Invariant, bool Stores);
  llvm::Value *emitOp(const TileOp &Op);
  llvm::Value *emitLeaf(const TileOp &Op);
  llvm::Value *emitCompute(const TileOp &Op);
  llvm::Value *emitShuffle(const TileOp &Op);
  llvm::Value *emitLoad(const TileOp &Op);
  llvm::Value *emitSpaced(const TileOp &Op, int64_t Spacing, llvm::Value *Stored);
  llvm::Value *emitFirstValue(const TileOp &Carried);
  void emitFold(const TileOp &Op);
  void emitStore(const TileOp &Op);
  void emitBlock(const TileOp &Op);
  Values countersOf(unsigned Piece, llvm::Value *StreamValue);
  /// The lanes in which \p Op is needed under masks; null if that is all of them.
  llvm::Value *edgeMask(const TileOp &Op);
  llvm::Value *bothMasks(llvm::Value *Edge, const TileOp &Op);
  /// The cell at \p Offset of Op's family, or a cell that surely exists where \p Exists is false.
  llvm::Value *addressOf(const TileOp &Op, Point Offset, llvm::Value *Exists = nullptr,
                         bool MayNotExist = false);
  llvm::Value *rowExists(const TileOp &Op, llvm::Value *Edge);
  template <typename Fn> auto beforeLoop(Fn Make);

  // TilePrefetch.cpp
  void prefetchNextTile();
  void prefetchRows();
  void prefetch(const TileOp &Op, const Point &Offset);

  LoopEmitter &Loops;
  Builder &B;
  const Nest &N;
  Memory &Cells;
  Pieces Text;
  isl::set Known;
  llvm::ArrayRef<Round> Rounds;
  unsigned Stream;
  /// The depths of the loops across the stream. In the bounds, symbol 0 is the stream's value and
  /// symbol 1 + i is the offset along Across[i].
  llvm::SmallVector<unsigned, 4> Across;
  /// The first value of each of them in this tile.
  std::vector<Poly> Origins;
  /// Two where a condition such as `j != i` leaves a gap.
  llvm::SmallVector<Part, 2> Parts;
  bool HaveSameStreamBounds = true, HaveSameEdges = true;

  /// The body being emitted.
  /// \{
  const RegisterTile *Tile = nullptr;
  Cover Covered = Cover::Whole;
  /// The stream's first value, and the iterations done since.
  llvm::Value *First = nullptr, *Progress = nullptr;
  /// Where to put what the stream loop does not change; null outside that loop.
  llvm::Instruction *Preheader = nullptr;
  /// The offsets of some point that runs, under masks.
  Values ActivePoint;
  std::vector<llvm::Value *> Results, InstanceMasks;
  llvm::DenseMap<const TileOp *, llvm::SmallVector<llvm::Value *>> Columns;
  /// \}
};

} // namespace weft

#endif
