// Emits the loops of a plan, from the outside in.
//
// The value of each loop that is already emitted is an isl parameter of the domains inside it.
// isl generates whole any subtree that has no tile, copy or register tile in it.
#ifndef WEFT_CODEGEN_LOOPS_H
#define WEFT_CODEGEN_LOOPS_H

#include "Memory.h"
#include "Team.h"
#include "weft/Plan/Threads.h"
#include "weft/Support/Machine.h"

namespace weft {

class LoopEmitter {
public:
  LoopEmitter(Builder &B, Memory &Cells, const Machine &Core)
      : B(B), N(B.N), Cells(Cells), Core(Core) {}

  /// Reserves the buffers of \p P; must come before Memory::allocate.
  void reserveBuffers(const Plan &P);
  /// \p Threads is null for a plan that shares no loop.
  void emit(const Plan &P, Team *Threads);
  /// \p E for one iteration of the piece \p P, which may be null if E reads only variables.
  llvm::Value *evaluate(const Expr *E, const Piece *P, llvm::ArrayRef<llvm::Value *> Counters);

private:
  friend class TileEmitter;

  /// The values of a loop, and its pieces and what holds inside it.
  struct Entry {
    Range Values;
    std::vector<Piece> Inside;
    isl::set Known;
  };

  // Loops.cpp
  /// \p Known is what holds of the parameters and the outer loops.
  void emitChildren(Pieces Text, unsigned Depth, const isl::set &Known);
  void emitLoop(Pieces Text, unsigned Depth, const isl::set &Known);
  void emitWithCopies(Pieces Text, unsigned Depth, const isl::set &Known);
  /// Nothing if the loop never runs.
  std::optional<Entry> enter(Pieces Text, unsigned Depth, const isl::set &Known);
  bool isTogether() const { return Crew && Crew->isTogether(); }
  /// \p P with its domain cut down to one iteration of each loop from \p First up to \p End.
  Piece entered(Piece P, unsigned First, unsigned End) const;
  Piece prepared(const Piece &P) const;

  // PlainLoops.cpp
  void emitPlain(Pieces Text, unsigned Depth, const isl::set &Known, bool IsFinal);
  void emitNode(const isl::ast_node &Node, Pieces Text, bool IsFinal);
  void emitStatement(const Piece &P, llvm::ArrayRef<llvm::Value *> Counters);
  llvm::Value *addressOf(const Access &A, const Piece *P, llvm::ArrayRef<llvm::Value *> Counters);

  // CopyLoops.cpp
  isl::set footprintOf(const Copy &C, Pieces Text, bool OnlyWritten) const;
  void reserveCopy(const Copy &C, Pieces Text);
  void emitCopy(const Copy &C, Pieces Text, bool IsInward, const isl::set &Known);

  // SharedLoops.cpp
  void emitShared(Pieces Text, const isl::set &Known);
  void emitIndependent(Pieces Text, const isl::set &Known);
  void emitPart(Pieces Text, llvm::ArrayRef<Axis> Axes, llvm::ArrayRef<Range> Own,
                const isl::set &Known);
  void emitMerge(Pieces Text, const Array &Reduced, const isl::set &Known);
  void emitWavefront(Pieces Text, const isl::set &Known);

  // TileLoops.cpp
  void emitTile(Pieces Text, unsigned Depth, const isl::set &Known);

  Builder &B;
  const Nest &N;
  Memory &Cells;
  const Machine &Core;
  Team *Crew = nullptr;
  /// The values of the scalar statement being emitted, and the condition that it is under.
  llvm::DenseMap<const Expr *, llvm::Value *> Computed;
  const Expr *Assumed = nullptr;
  /// The statements that fill and empty buffers.
  std::deque<Access> CopyAccesses;
  std::vector<std::shared_ptr<const Copy>> CopyAliases;
};

} // namespace weft

#endif
