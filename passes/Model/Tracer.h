// Walks a region's control flow, in program order, and fills a Trace.
//
// Branches that only skip loops at tiny sizes, or that lead to an error, are assumed not taken:
// the guard sends those runs to the original code. The class lists the file of each method.
#ifndef WEFT_MODEL_TRACER_H
#define WEFT_MODEL_TRACER_H

#include "Conditions.h"
#include "Instructions.h"
#include "Stages.h"

namespace weft {

class Tracer {
public:
  Tracer(Nest &N, Trace &T, const FunctionFacts &Facts, Lessons &Learned,
         const llvm::SmallPtrSetImpl<const llvm::BasicBlock *> &Inside);
  MaybeRefusal run(llvm::Loop &First, llvm::Loop &Last);

private:
  /// The body of one loop, or the text between the region's outermost loops.
  struct Scope {
    llvm::Loop *Source = nullptr;
    TraceLoop *Loop = nullptr;
    /// The edge by which the loop ends.
    llvm::BasicBlock *ExitFrom = nullptr, *ExitTo = nullptr;
    /// The iterations that do not take it.
    isl::set Continues = {};
    /// Blocks that have been reached and not yet walked, by position.
    std::map<unsigned, std::pair<llvm::BasicBlock *, std::vector<TraceEdge>>> Reached = {};
    std::vector<TraceEdge> BackEdges = {};
    Place Exit = {};
  };

  /// A header phi, from the loop's entry to its latch.
  struct HeaderPhi {
    llvm::PHINode *Phi;
    const Expr *Initial;
    /// For an induction variable: its first value, and its change in one source iteration.
    std::optional<Integer> Start = {};
    Poly Step = {};
    /// It takes each phase's value from the phase before, and is back at Start after the last.
    bool Rotates = false;
    /// Its value in the current phase.
    Integer Current = {};
    const Expr *Carried = nullptr;
  };

  /// The loads of a row's start and end, and the same for the first row.
  struct RowEnd {
    llvm::LoadInst *Start, *End;
    Poly Address, LengthBytes;
    const Expr *FirstStart, *FirstEnd;
  };

  /// An innermost loop, `memset` or `memcpy` that may run through several rows of a grid.
  struct Sweep {
    const llvm::Value *Source;
    const TraceLoop *Loop;
    Poly Cells;
  };

  // TraceControl.cpp
  MaybeRefusal walkScope(Scope &S);
  const TraceBlock *join(llvm::BasicBlock &Block, std::vector<TraceEdge> Edges);
  void noteReunion(const TraceBlock *Joined, std::vector<TraceEdge> Edges);
  MaybeRefusal walkBlock(Scope &S, llvm::BasicBlock &Block, const TraceBlock *Here);
  std::vector<std::pair<llvm::BasicBlock *, TraceEdge>> edgesFrom(llvm::BasicBlock &Block,
                                                                  const TraceBlock *Here);
  MaybeRefusal branch(Scope &S, llvm::BasicBlock &Block, const TraceBlock *Here);
  MaybeRefusal follow(Scope &S, llvm::BasicBlock *To, TraceEdge Edge);
  bool staysIn(const Scope &S, const llvm::BasicBlock *Block) const;
  MaybeRefusal findLiveOuts();
  void settleHoistedLoads();

  // TraceLoops.cpp
  MaybeRefusal walkLoop(Scope &Outer, llvm::Loop &L, const TraceBlock *Before);
  MaybeRefusal findExit(Scope &S);
  std::vector<HeaderPhi> classifyPhis(llvm::Loop &L);
  void followLeader(HeaderPhi &H, llvm::ArrayRef<HeaderPhi> Phis, const llvm::Loop &L);
  std::optional<Integer> stepOf(llvm::Value *Next, llvm::PHINode &Phi, const llvm::Loop &L,
                                unsigned Nesting);
  Poly chooseCounter(TraceLoop &Loop, llvm::ArrayRef<HeaderPhi> Phis);
  void noteTrips(const TraceLoop &Loop, const Poly &Trips);
  OrRefusal<isl::set> boundPhase(Scope &S, const isl::set &Entered, bool IsFirst,
                                 std::optional<Poly> &Last);
  void enterPhase(Scope &S, llvm::MutableArrayRef<HeaderPhi> Phis, const Poly &Iteration);
  llvm::SmallVector<llvm::Value *> guessNextValues(const llvm::Loop &L,
                                                   llvm::ArrayRef<HeaderPhi> Phis);
  void defineHeaderPhi(HeaderPhi &H, const TraceLoop &Loop);
  void leavePhase(Scope &S, llvm::MutableArrayRef<HeaderPhi> Phis, bool IsLast);
  void defineExitValues(const TraceLoop &Loop, const std::optional<Poly> &Last,
                        llvm::MapVector<llvm::Instruction *, std::vector<const Expr *>> &Values);
  TraceLoop &addLoop(llvm::Loop *Source, const TraceBlock *Before);

  // TraceInstructions.cpp
  MaybeRefusal walkInstruction(llvm::Instruction &I, const TraceBlock *Here);
  void walkCall(llvm::CallInst &Call, const TraceBlock *Here);
  MaybeRefusal walkMemoryIntrinsic(llvm::MemIntrinsic &Call, const TraceBlock *Here);
  void defineOperation(llvm::Instruction &I, const TraceBlock *Here);
  Ref &addRef(llvm::Instruction &I, llvm::Value *Pointer, llvm::Type *Type, const TraceBlock *Here);
  const Expr *loadOf(Ref &Read);
  const Expr *exprOf(llvm::Value *V);
  const Expr *mergeOf(llvm::PHINode &Phi, const TraceBlock *Here);
  Place next(const TraceBlock *Here) { return {Here, Clock += OrderGap}; }

  // TraceFlatLoops.cpp
  std::optional<std::vector<Poly>> factorLength(const Poly &Cells, const std::set<Poly> &Rows);
  const TraceBlock *addCountingLoop(const TraceBlock *Before, const Poly &Extent);
  void closeCountingLoops(const TraceBlock *Innermost, const TraceLoop *Outside);
  std::optional<Poly> foldIntoRows(Scope &S, const Poly &Last);
  void learnRowLengths();

  // TraceSwaps.cpp
  bool suspectSwaps(const Ref &Read);
  void followSwap(Ref &R);
  void checkSwaps();

  // TraceTables.cpp
  void findTableEntries(const llvm::Loop *Within);
  bool comesFrom(llvm::Value *V, const llvm::Instruction &User, const Poly &Address,
                 TableEntry &Entry, llvm::DenseMap<llvm::Value *, Poly> &Supposed);
  std::optional<Poly> guessAddress(llvm::Value *V, unsigned Nesting);
  std::optional<Integer> rowEndOf(llvm::LoadInst &End);
  bool assumeEvenRows(const RowEnd &Row);
  void settleRowEnds();
  const TraceLoop *loopWithHeader(const llvm::BasicBlock *Block) const;

  Nest &N;
  Trace &T;
  const FunctionFacts &Facts;
  Lessons &Learned;
  const llvm::SmallPtrSetImpl<const llvm::BasicBlock *> &Inside;
  Integers Ints;
  Assumptions Assumed;
  Conditions Tests;
  const llvm::Loop *LastLoop = nullptr;
  Order Clock = 0;
  /// An exit test is being read, so the loop's iterations are not yet known.
  bool IsBounding = false;
  /// An induction variable may wrap, and so has become a variable.
  bool CarriesCounter = false;
  const TraceBlock *Current = nullptr;
  llvm::DenseMap<const llvm::Value *, const Expr *> Exprs;
  llvm::DenseMap<const llvm::Value *, Ref *> Loads;
  llvm::DenseMap<const llvm::BasicBlock *, std::vector<TraceEdge>> EdgesInto;
  llvm::SetVector<llvm::BasicBlock *> Walked;
  /// What the swapped cells hold when the nest starts, for those that are read before a store.
  std::map<Poly, Poly> FirstContents;
  bool SwapsAreFollowed = true;
  std::vector<RowEnd> RowEnds;
  std::vector<Sweep> Sweeps;
  /// The symbols that findTableEntries has looked at.
  llvm::DenseSet<SymbolId> Examined;
  /// What the math calls seen so far may set errno to.
  unsigned ErrnoValues = 0;
};

} // namespace weft

#endif
