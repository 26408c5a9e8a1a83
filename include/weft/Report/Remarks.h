// The one place where outcomes become remarks and printed plans.
#ifndef WEFT_REPORT_REMARKS_H
#define WEFT_REPORT_REMARKS_H

#include "weft/Plan/Version.h"
#include "weft/Support/Options.h"
#include "weft/Support/Refusal.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

namespace weft {

/// The name that `-Rpass=` selects.
constexpr const char *PassName = "weft";

/// In each call, \p Selector is the value of `nest=` that picks the nest out of its function.
class Remarks {
public:
  Remarks(llvm::Function &F, PlanFormat Format, bool EmitsRemarks)
      : Emitter(&F, nullptr), Format(Format), EmitsRemarks(EmitsRemarks) {}

  void transformed(const Nest &N, llvm::ArrayRef<int64_t> Selector, const Decision &Decided);
  void interleaved(const llvm::Loop &L, llvm::ArrayRef<int64_t> Selector, llvm::StringRef Summary);
  /// \p Request is the step that a user asked for, or null for the planner. \p N is the model, if
  /// it got that far.
  void refused(const llvm::Loop &L, llvm::ArrayRef<int64_t> Selector, const Refusal &Reason,
               const Step *Request, const Nest *N = nullptr);

private:
  llvm::OptimizationRemarkEmitter Emitter;
  PlanFormat Format;
  bool EmitsRemarks;
};

} // namespace weft

#endif
