// Emits the loops of a plan, from the outside in.
//
// The value of each loop that is already emitted is an isl parameter of the domains inside it.
// isl generates whole any subtree that has no tile, copy or register tile in it.
#ifndef WEFT_CODEGEN_LOOPS_H
#define WEFT_CODEGEN_LOOPS_H

#include "Memory.h"
#include "weft/Support/Machine.h"

namespace weft {

class LoopEmitter {
public:
  LoopEmitter(Builder &B, Memory &Cells, const Machine &Core)
      : B(B), N(B.N), Cells(Cells), Core(Core) {}

  /// Reserves the buffers of \p P; must come before Memory::allocate.
  void reserveBuffers(const Plan &P);
  void emit(const Plan &P);
  /// \p E for one iteration of the piece \p P, which may be null if E reads only variables.
  llvm::Value *evaluate(const Expr *E, const Piece *P, llvm::ArrayRef<llvm::Value *> Counters);

private:
  friend class TileEmitter;

  // Loops.cpp
  /// \p Known is what holds of the parameters and the outer loops.
  void emitChildren(Pieces Text, unsigned Depth, const isl::set &Known);
  void emitLoop(Pieces Text, unsigned Depth, const isl::set &Known);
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

  // TileLoops.cpp
  void emitTile(Pieces Text, const isl::set &Known);

  Builder &B;
  const Nest &N;
  Memory &Cells;
  const Machine &Core;
  /// The values of the scalar statement being emitted, and the condition that it is under.
  llvm::DenseMap<const Expr *, llvm::Value *> Computed;
  const Expr *Assumed = nullptr;
  /// The statements that fill and empty buffers.
  std::deque<Access> CopyAccesses;
  std::vector<std::shared_ptr<const Copy>> CopyAliases;
};

} // namespace weft

#endif
