// What the walk over a region's control flow records, before there are arrays or statements.
//
// Every set here has Trace::Dimensions dimensions; those past the enclosing loops are free.
#ifndef WEFT_MODEL_TRACE_H
#define WEFT_MODEL_TRACE_H

#include "weft/Model/Nest.h"

namespace weft {

/// A place in the region's text. The gaps leave room for the stores of variables.
using Order = uint64_t;
constexpr Order OrderGap = 1 << 12;

struct TraceBlock;
struct TraceLoop;

struct TraceEdge {
  const TraceBlock *From = nullptr;
  /// The predecessor that phi nodes name.
  llvm::BasicBlock *Source = nullptr;
  /// Null if the edge is taken whenever From runs.
  const Expr *Condition = nullptr;
  isl::set Domain;
  /// Domain says all that Condition does.
  bool IsAffine = true;
  /// The fraction of the paths through its loop body that take it.
  double Share = 1;

  bool isExact() const;
};

struct TraceBlock {
  isl::set Domain;
  /// It runs at every point of Domain, whatever the data.
  bool IsExact = true;
  const TraceLoop *Loop = nullptr;
  const TraceBlock *Dominator = nullptr;
  /// Empty if it runs whenever Dominator does.
  std::vector<TraceEdge> Incoming = {};
  double Share = 1;

  unsigned depth() const;
  bool dominates(const TraceBlock *Other) const;
};

const TraceBlock *commonDominator(const TraceBlock *A, const TraceBlock *B);

/// A point of the text, and the iterations in which control passes it.
struct Place {
  const TraceBlock *Block = nullptr;
  Order At = 0;
};

struct TraceLoop {
  NestLoop *Model = nullptr;
  const TraceLoop *Parent = nullptr;
  Place Before, After;
  /// The counter's first value.
  Poly Start;
  bool ExitsAtLatch = false;
  /// One for each source iteration in a modelled one.
  struct Phase {
    Place Top, Exit, Bottom;
  };
  std::vector<Phase> Phases;
};

/// A load or a store.
struct Ref {
  Place Where;
  llvm::Type *Type = nullptr;
  /// What is stored; null for a load.
  const Expr *Stored = nullptr;
  llvm::Instruction *Source = nullptr;
  /// The address as a polynomial, and as the program computes it.
  Poly Address;
  const Expr *Pointer = nullptr;
  /// The model relies on nothing in the nest changing this cell.
  bool IsFixed = false;
  /// A block around it, in which every path touches the same cell; null if there is none.
  const TraceBlock *Throughout = nullptr;

  /// Set by recoverShapes, as for an Access.
  /// \{
  Array *Target = nullptr;
  std::vector<Subscript> Subscripts;
  bool IsAffine = true, IsExact = true;
  isl::map Relation;
  /// \}
  /// Where it is not affine only at the edges of a grid: its subscripts elsewhere.
  std::optional<std::vector<Subscript>> Usual;

  /// The widest block that touches the cell whenever it runs.
  const TraceBlock &sureBlock() const { return *(Throughout ? Throughout : Where.Block); }
  bool namesSameCell(const Ref &Other) const {
    return Target == Other.Target && Type == Other.Type && Subscripts == Other.Subscripts;
  }
};

/// A value that belongs to one place in the text. An Expr::Pending node refers to it.
struct PendingValue {
  enum KindType : uint8_t {
    Load,    ///< Read.
    Placed,  ///< Values[0], which is costly or needs its guard.
    Carried, ///< A header phi: Values[0] on entry to Loop, then Values[1 + phase].
    Merge,   ///< Values[i], where control came along Edges[i].
    Exit,    ///< Values[phase] in Loop's last iteration.
  };
  KindType Kind = Load;
  Place Where;
  llvm::Instruction *Source = nullptr;
  /// The load that gives the value; resolveScalars sets it for the later kinds.
  const Ref *Read = nullptr;
  std::vector<const Expr *> Values = {};
  std::vector<TraceEdge> Edges = {};
  const TraceLoop *Loop = nullptr;
  /// For a Carried value of a later phase, the first phase's.
  const Expr *FirstPhase = nullptr;
};

/// Where the ways of a branch on data meet again. Each run of Where's block takes just one edge.
struct Reunion {
  Place Where;
  std::vector<TraceEdge> Edges;
};

/// A value that is the contents of one cell, provided that the nest does not change it.
struct TableEntry {
  Poly Address;
  /// The loads that it may come from.
  llvm::SmallVector<Ref *, 2> Loads;
  /// Those that lie before the nest. The guard checks that their cells have not changed since.
  std::vector<HoistedLoad> Earlier;
};

struct Trace {
  unsigned Dimensions = 0;
  std::deque<TraceBlock> Blocks;
  std::deque<TraceLoop> Loops;
  std::deque<Ref> Refs;
  std::deque<PendingValue> Pending;
  std::vector<Reunion> Reunions;
  /// The Opaque symbols that are loaded values.
  std::map<SymbolId, TableEntry> LoadedSymbols;
  /// The address of each value that was loaded before the region.
  llvm::DenseMap<const Expr *, Poly> EarlierLoads;
  /// For each Derived symbol that clamps or wraps a sum, the sum.
  std::map<SymbolId, Poly> UsualValues;
  /// Calls that must run for their effect on errno.
  std::vector<const Expr *> Effects;
  /// They may set it to different values, so the last to fail must stay the last.
  bool OrdersEffects = false;
  /// Those of the branches that the walk followed both ways.
  std::vector<const Expr *> Conditions;
  Place End;
  /// The loads and stores that leave each value in a known cell.
  llvm::DenseMap<const Expr *, llvm::SmallVector<const Ref *, 2>> Homes;
  /// Where each real value that has several uses is computed.
  llvm::DenseMap<const Expr *, Place> SharedValues;
  llvm::DenseMap<Order, Order> GapsUsed;

  /// A new place just after \p Where and after any made there before.
  Place justAfter(Place Where) { return {Where.Block, Where.At + ++GapsUsed[Where.At]}; }
  /// A block that runs in the part \p Domain of \p Parent's iterations.
  const TraceBlock *subset(const TraceBlock *Parent, const isl::set &Domain);

  const Expr *addPending(Nest &N, PendingValue Value, llvm::Type *Type);
  /// A scalar with one cell for each iteration of the loops around \p Where.
  Array &addVariable(Nest &N, Place Where, llvm::Type *Type, const llvm::Value *Source);
  /// An affine access, which stores if \p Stored is given.
  Ref &addRef(Nest &N, Array &Target, std::vector<Subscript> Subscripts, llvm::Type *Type,
              Place Where, const Expr *Stored = nullptr);
  Ref &addVariableRef(Nest &N, Array &Variable, Place Where, const Expr *Stored = nullptr);

  /// Whether a store may change the cell of \p From, or any access may touch it if \p OrRead,
  /// before control reaches \p To. The accesses in \p Ignored do not count.
  bool isDisturbed(const Ref &From, Place To, bool OrRead = false,
                   llvm::ArrayRef<const Ref *> Ignored = {}) const;
};

/// { [iteration] -> [cell] }, for every iteration.
isl::map relationOf(const Nest &N, unsigned Dimensions, llvm::ArrayRef<Subscript> Subscripts);
/// Whether two accesses may touch one cell in one iteration of their first \p Depth loops.
bool mayMeet(const isl::map &A, const isl::map &B, unsigned Depth);

} // namespace weft

#endif
