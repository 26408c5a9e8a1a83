// The one place where outcomes become remarks.
#ifndef WEFT_REPORT_REMARKS_H
#define WEFT_REPORT_REMARKS_H

#include "weft/Plan/Plan.h"
#include "weft/Support/Refusal.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

namespace weft {

/// The name that `-Rpass=` selects.
constexpr const char *PassName = "weft";

class Remarks {
public:
  explicit Remarks(llvm::Function &F) : Emitter(&F, nullptr) {}

  void transformed(const Nest &N, const Plan &P, const Threshold &Worthwhile, double Gain);
  /// \p Request is the step that a user asked for, or null for the planner.
  void refused(const llvm::Loop &L, const Refusal &Reason, const Step *Request = nullptr);

private:
  llvm::OptimizationRemarkEmitter Emitter;
};

} // namespace weft

#endif
