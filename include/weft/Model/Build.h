// From IR to a Nest. Nothing here changes IR.
//
// The stages, each in its own file:
//   Tracer     walks the control flow and records accesses, with Integers, Conditions and
//              Assumptions turning bounds and addresses into polynomials and sets;
//   Routes     finds the pointer, and the tables of rows, that each access goes through;
//   Shapes     recovers arrays and subscripts from the addresses;
//   Scalars    turns values that cross iterations into cells;
//   Branches   makes one store of those that the ways of a branch make to one cell;
//   Statements builds one statement for each store;
//   Accumulators moves a scalar sum into the cell where it ends;
//   Scratch    gives each outer iteration its own copy of a work array.
#ifndef WEFT_MODEL_BUILD_H
#define WEFT_MODEL_BUILD_H

#include "weft/Model/Nest.h"
#include "weft/Support/Refusal.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include <memory>

namespace weft {

/// Limits of the model; docs/safety.md states them.
constexpr unsigned MaxStatements = 100, MaxAccesses = 600, MaxArrays = 64, MaxInstructions = 8000;

/// The control flow of one function, as the model needs it.
struct FunctionFacts {
  FunctionFacts(llvm::Function &F, const llvm::TargetLibraryInfo &Library);

  const llvm::TargetLibraryInfo &Library;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  /// Each reachable block's place in reverse post-order.
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Position;

  /// The loops directly inside \p Parent, or the outermost ones, in the order that they run.
  std::vector<llvm::Loop *> loopsIn(const llvm::Loop *Parent) const;
  /// A measure of the loops that run only if control goes \p From one block \p To the next.
  /// It is zero for the strided version of loops that also have one for contiguous arrays.
  uint64_t loopWeight(llvm::BasicBlock *From, llvm::BasicBlock *To) const;
};

/// Models everything from the start of \p First to the end of \p Last, which may be one loop.
OrRefusal<std::unique_ptr<Nest>> buildNest(llvm::Loop &First, llvm::Loop &Last,
                                           const FunctionFacts &Facts, uint64_t IslQuota);

/// Models the loads and stores of \p L where they stand, for people rather than for the planner.
/// Each statement is one access and has no value, so that of a load has no `Write`. Variables are
/// among the arrays, but no statement touches them.
OrRefusal<std::unique_ptr<Nest>> buildAccessNest(llvm::Loop &L, const FunctionFacts &Facts,
                                                 uint64_t IslQuota);

/// Loops in the deepest chain that starts at \p L.
unsigned heightOf(const llvm::Loop &L);

} // namespace weft

#endif
