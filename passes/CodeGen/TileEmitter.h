// Emits one register tile: TileLoops.cpp has its loops and edges, and TileOps.cpp its body.
//
// The stream's steady range is where every point of the tile runs. Before and after it, scalar
// loops do what is left. A tile that the domain cuts across runs under masks, or unjammed.
#ifndef WEFT_CODEGEN_TILEEMITTER_H
#define WEFT_CODEGEN_TILEEMITTER_H

#include "Loops.h"
#include "weft/Plan/RegisterTile.h"

namespace weft {

class TileEmitter {
public:
  TileEmitter(LoopEmitter &Loops, Pieces Text, const isl::set &Known)
      : Loops(Loops), B(Loops.B), N(Loops.N), Cells(Loops.Cells), Text(Text), Known(Known),
        Stream(Text.front().streamDepth()) {}
  void run();

private:
  // TileLoops.cpp
  bool findBounds();
  /// \p Bound at the point of the tile where it is least.
  Poly atWorstPoint(Poly Bound) const;
  void emitEdge(llvm::Value *Limit, bool IsBefore);
  void emitSteady(const RegisterTile &Body, Range Steps, bool IsMasked);
  llvm::Value *findActivePoint();
  size_t countLaneLoads(const RegisterTile &Body) const;
  llvm::Value *areRowsSpread(const RegisterTile &Body);

  // TileOps.cpp
  void prepare(const RegisterTile &Body, llvm::Value *Start, bool IsMasked);
  void emitOps(bool Invariant, bool Stores);
  llvm::Value *emitOp(const TileOp &Op);
  llvm::Value *emitLeaf(const TileOp &Op);
  llvm::Value *emitCompute(const TileOp &Op);
  llvm::Value *emitShuffle(const TileOp &Op);
  llvm::Value *emitLoad(const TileOp &Op);
  llvm::Value *emitFirstValue(const TileOp &Carried);
  void emitStore(const TileOp &Op);
  void emitBlock(const TileOp &Op);
  Values countersOf(unsigned Piece, llvm::Value *StreamValue);
  /// The lanes in which \p Op is needed in a partial tile; null if that is all of them.
  llvm::Value *edgeMask(const TileOp &Op);
  llvm::Value *bothMasks(llvm::Value *Edge, const TileOp &Op);
  /// The cell at \p Offset of Op's family, or a cell that surely exists where \p Exists is false.
  llvm::Value *addressOf(const TileOp &Op, const Point &Offset, llvm::Value *Exists = nullptr,
                         bool MayNotExist = false);
  template <typename Fn> auto beforeLoop(Fn Make);

  // TilePrefetch.cpp
  void prefetchNextTile();

  LoopEmitter &Loops;
  Builder &B;
  const Nest &N;
  Memory &Cells;
  Pieces Text;
  isl::set Known;
  unsigned Stream;
  /// The depths of the loops across the stream. In the bounds, symbol 0 is the stream's value and
  /// symbol 1 + i is the offset along Across[i].
  llvm::SmallVector<unsigned, 4> Across;
  /// The first value of each of them in this tile.
  std::vector<Poly> Origins;
  std::set<Poly> StreamBounds, EdgeBounds;
  bool HaveSameStreamBounds = true, HaveSameEdges = true;

  /// The body being emitted.
  /// \{
  const RegisterTile *Tile = nullptr;
  bool Masked = false;
  /// The stream's first value, and the iterations done since.
  llvm::Value *First = nullptr, *Progress = nullptr;
  /// Where to put what the stream loop does not change; null outside that loop.
  llvm::Instruction *Preheader = nullptr;
  /// The offsets of some point that runs, in a partial tile.
  Values ActivePoint;
  std::vector<llvm::Value *> Results, InstanceMasks;
  llvm::DenseMap<const TileOp *, llvm::SmallVector<llvm::Value *>> Columns;
  /// \}
};

} // namespace weft

#endif
