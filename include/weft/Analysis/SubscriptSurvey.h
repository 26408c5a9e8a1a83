// Counts the kinds of array subscripts in loops, in the classes of Shen, Li and Yew's study.
// It reads the IR rather than a model, so that it covers the nests that have none.
#ifndef WEFT_ANALYSIS_SUBSCRIPTSURVEY_H
#define WEFT_ANALYSIS_SUBSCRIPTSURVEY_H

#include "weft/Analysis/NestAnalysis.h"

namespace weft {

struct SubscriptSurvey {
  /// A subscript is linear if it is a sum of constants and constant multiples of loop counters.
  /// A reference is partially linear if only some of its subscripts are.
  enum Linearity : uint8_t { Linear, PartiallyLinear, Nonlinear };
  enum Cause : uint8_t { UnknownSymbol, SubscriptedSubscript, Call, ProductOfIndices, Other };
  enum Coefficient : uint8_t { Zero, Unit, Larger };

  uint64_t References = 0;
  /// References with one, two, three, and more dimensions.
  std::array<uint64_t, 4> ByDimensions{};
  std::array<uint64_t, 3> ByLinearity{};
  /// Subscripts; one with several causes counts under each.
  std::array<uint64_t, 5> ByCause{};
  /// Of each enclosing loop's counter in each linear subscript.
  std::array<uint64_t, 3> ByCoefficient{};
  /// References with one counter in two subscripts.
  uint64_t Coupled = 0;
  /// References that move by one element in each iteration of the loop that holds them.
  uint64_t UnitStride = 0;

  /// Pairs of accesses to one array in a modelled nest.
  /// \{
  uint64_t Pairs = 0;
  std::array<uint64_t, 3> ClearedBy{};
  uint64_t ProvedDependent = 0;
  /// \}
  /// Precise dependences within arrays.
  uint64_t ConstantDistances = 0, VaryingDistances = 0;
  /// Outermost loops.
  uint64_t Nests = 0, ModelledNests = 0, StaticNests = 0;

  void add(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
};

} // namespace weft

#endif
