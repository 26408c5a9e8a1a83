// What the source, or an earlier Weft pass, says about a function or a loop.
#ifndef WEFT_DRIVER_DIRECTIVES_H
#define WEFT_DRIVER_DIRECTIVES_H

#include "weft/Model/Nest.h"
#include "weft/Plan/Step.h"
#include "weft/Support/Refusal.h"
#include "llvm/IR/PassManager.h"

namespace weft {

/// From `__attribute__((annotate("weft: ...")))`.
struct Annotation {
  bool IsOff = false;
  std::vector<Step> Steps;
};
/// A malformed annotation is a compile error, and turns Weft off for the function.
Annotation readAnnotation(const llvm::Function &F);
/// Notes `weft: off` on the loops of \p F, so that it still holds where they are inlined.
/// Returns whether it changed anything.
bool markLoopsOff(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

/// Refuses the nest \p L if an annotation, an attribute or a pragma says to leave it alone.
/// Steps that are asked for by name run at `-Os` too.
MaybeRefusal checkPermission(const llvm::Loop &L, const Annotation &Wishes, bool IsRequested);

/// The mark on a nest that now has a transformed version in front of it.
struct Mark {
  std::vector<Step> Steps;
  llvm::Function *Generated = nullptr;
  /// The outermost loops that the version covers, counting this one; zero on the later ones.
  unsigned Loops = 0;
};
std::optional<Mark> findMark(const llvm::Loop &L);
/// Marks a loop that no later step may change.
void setFinalMark(llvm::Loop &L);
void setMark(llvm::ArrayRef<llvm::Loop *> Loops, llvm::ArrayRef<Step> Steps,
             const llvm::Function &Generated);
void clearMark(llvm::Loop &L);
/// Removes the version that a mark names, so that the original runs again.
void withdrawVersion(llvm::Function &Generated, llvm::FunctionAnalysisManager &Analyses);

} // namespace weft

#endif
