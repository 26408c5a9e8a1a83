// The dependences of a nest as its author would see them: between the loads, stores and variables
// of the source, with a verdict on each loop. A report is plain data, and holds nothing of isl's.
#ifndef WEFT_ANALYSIS_NESTREPORT_H
#define WEFT_ANALYSIS_NESTREPORT_H

#include "weft/Analysis/Dependences.h"

namespace weft {

/// One end of a dependence: a load, a store, a call, or a definition or use of a variable.
struct ReportedAccess {
  /// Of the array or variable.
  std::string Name;
  const llvm::Instruction *Source = nullptr;
  llvm::DebugLoc Where;
  bool IsWrite = false;
};

struct ReportedDependence {
  enum BasisType : uint8_t {
    Subscripts, ///< The cascade of tests, within one array.
    Variable,   ///< A variable keeps its value from one iteration to the next.
    Overlap,    ///< It exists only if arrays or rows overlap, which alias analysis allows.
    Unknown,    ///< The nest has no model, and alias analysis cannot rule it out.
  };
  DependenceKind Kind;
  BasisType Basis;
  /// Places in NestReport::Accesses.
  unsigned From, To;
  /// The loops around both ends, outermost first, as places in NestReport::Loops.
  std::vector<unsigned> Loops;
  /// One for each of those.
  std::vector<Distance> Distances;
  /// The depth of the loop that carries it, or the number of loops if none does. Empty if any may.
  std::optional<unsigned> Depth = {};
  /// It does occur, at some sizes. Otherwise it is only possible.
  bool IsPrecise = false;
  /// The iterations of the carrying loop from one end to its next partner, where constant.
  std::optional<int64_t> Nearest = {};

  bool mayBeCarriedBy(unsigned Loop) const {
    return Depth ? *Depth < Loops.size() && Loops[*Depth] == Loop : llvm::is_contained(Loops, Loop);
  }
  bool hasConstantDistance() const {
    return llvm::all_of(Distances, [](const Distance &D) { return D.Constant.has_value(); });
  }
};

/// Two accesses to one array, or one with itself, that never meet.
struct IndependentPair {
  unsigned First, Second;
  DependenceTest ProvedBy;
};

struct NamedReduction {
  std::string Name;
  /// As OpenMP spells it: `+`, `*`, `&`, `|`, `^`, `min` or `max`.
  std::string Operator;
  bool IsArray = false;

  bool operator==(const NamedReduction &) const = default;
};

/// Whether a loop's iterations may run side by side and leave the same bits.
struct LoopVerdict {
  enum KindType : uint8_t { Parallel, Serial, Unknown };
  KindType Kind = Unknown;
  std::string Name;
  /// Null for the loop that a `memset` or `memcpy` stands for.
  const llvm::Loop *Source = nullptr;
  llvm::DebugLoc Where;
  unsigned Depth = 0;

  /// What a parallel loop needs.
  /// \{
  std::vector<NamedReduction> Reductions;
  /// Variables and scratch arrays that each iteration writes before it reads them. The last
  /// iteration's values of the second list may be used after the loop.
  std::vector<std::string> Privates, LastPrivates;
  /// Variables that keep their values between iterations, but that each could work out alone.
  std::vector<std::string> Inductions;
  /// Arrays that must not overlap. One name twice means that array's rows.
  std::vector<std::pair<std::string, std::string>> Apart;
  /// \}

  /// For a serial loop, a place in NestReport::Dependences.
  std::optional<unsigned> Blocker;
  /// The blocker is a floating-point reduction, whose order the IR's flags do not let change.
  bool NeedsReassociation = false;
};

struct NestReport {
  /// The outermost loop comes first, and the others in source order.
  std::vector<LoopVerdict> Loops;
  std::vector<ReportedAccess> Accesses;
  std::vector<ReportedDependence> Dependences;
  std::vector<IndependentPair> Independent;
  /// What the answers take for granted, in words.
  std::vector<std::string> Assumptions;
  /// Why the nest has no model. The report is then about its outermost loop alone, and the loops
  /// inside have reports of their own.
  MaybeRefusal Refused;
  /// False if a refused nest has too many accesses to list their pairs.
  bool IsComplete = true;
  /// Bounds and branches depend on nothing but counters and sizes.
  bool HasStaticControl = false;
  /// The pairs of accesses to one array that went through the cascade.
  unsigned PairsTested = 0;
};

} // namespace weft

#endif
