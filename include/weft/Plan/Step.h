// One step of a plan, and the text form that passes, annotations and printers share:
//
//   tile<loops=L0:L1;sizes=32:64>,unroll-jam<loop=L0;factor=4>
#ifndef WEFT_PLAN_STEP_H
#define WEFT_PLAN_STEP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace weft {

enum class StepKind : uint8_t {
  Distribute,
  Fuse,
  Align,
  Interchange,
  Skew,
  Tile,
  Split,
  UnrollJam,
  Vectorize,
  ScalarReplace,
  ArrayCopy,
  Parallelize,
  Interleave,
};

/// What is left empty, Weft chooses.
struct Step {
  StepKind Kind;
  /// `loop`, `loops` or `order`.
  std::vector<std::string> Loops = {};
  /// `sizes`, `factor`, `lanes` or `shift`.
  std::vector<int64_t> Numbers = {};
  /// `by`, `around` or `array`.
  std::string Other = {};
  /// The statement whose loops are meant, where several loops have one name.
  std::string At = {};
  /// Restricts the step to one function.
  std::string Function = {};
  /// Restricts it to one nest: the number in the function of its outermost loop, and of its last
  /// outermost loop if it has several.
  std::vector<int64_t> Nest = {};
};

llvm::StringRef stepName(StepKind Kind);
/// Steps that reorder loops come first, then register tiles, then copies, then threads.
unsigned phaseOf(StepKind Kind);
/// Every kind of step.
std::vector<StepKind> stepKinds();
/// Accepts the name with or without `weft-`.
std::optional<StepKind> findStepKind(llvm::StringRef Name);

/// Parses the text between a step's angle brackets. An error names the parameter.
llvm::Expected<Step> parseStep(StepKind Kind, llvm::StringRef Parameters);
llvm::Expected<std::vector<Step>> parseSteps(llvm::StringRef Text);
std::string toText(const Step &S);
std::string toText(llvm::ArrayRef<Step> Steps);

} // namespace weft

#endif
