// What the source, or an earlier Weft pass, says about a function or a loop.
#ifndef WEFT_DRIVER_DIRECTIVES_H
#define WEFT_DRIVER_DIRECTIVES_H

#include "weft/Model/Nest.h"
#include "weft/Plan/Step.h"
#include "weft/Support/Refusal.h"

namespace weft {

/// From `__attribute__((annotate("weft: ...")))`.
struct Annotation {
  bool IsOff = false;
  std::vector<Step> Steps;
};
llvm::Expected<Annotation> findAnnotation(const llvm::Function &F);

/// Refuses a nest in which `#pragma clang loop` or the like has chosen for a loop.
MaybeRefusal checkPragmas(const llvm::Loop &L);

/// The mark on a nest that now has a transformed version in front of it.
struct Mark {
  std::vector<Step> Steps;
  llvm::Function *Generated = nullptr;
  /// The outermost loops that the version covers, counting this one; zero on the later ones.
  unsigned Loops = 0;
};
std::optional<Mark> findMark(const llvm::Loop &L);
void setMark(llvm::ArrayRef<llvm::Loop *> Loops, llvm::ArrayRef<Step> Steps,
             const llvm::Function &Generated);

} // namespace weft

#endif
