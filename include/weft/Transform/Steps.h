// The steps that turn one plan into another. Each says whether it is legal; none judges profit.
#ifndef WEFT_TRANSFORM_STEPS_H
#define WEFT_TRANSFORM_STEPS_H

#include "weft/Analysis/Dependences.h"
#include "weft/Plan/Plan.h"
#include "weft/Support/Machine.h"

namespace weft {

/// What every step may consult.
struct StepContext {
  const Nest &N;
  const Dependences &Deps;
  const Machine &Core;
  const Options &Opts;
};

/// Applies \p S, whose parameters must all be given, and records it in the plan. The result is
/// legal only once checkPlan accepts it. On a refusal the plan is unspecified.
MaybeRefusal applyStep(Plan &P, const Step &S, const StepContext &Context);

/// Checks the loops from \p Depth inward, and the copies, against the dependences. It also
/// records what each register tile may do. The pieces must share the loops outside \p Depth.
MaybeRefusal checkPlan(llvm::MutableArrayRef<Piece> Text, unsigned Depth,
                       const StepContext &Context);

/// The part of checkPlan for the loop \p Text, which threads share.
MaybeRefusal checkThreads(llvm::MutableArrayRef<Piece> Text, const StepContext &Context);

/// One loop of a plan.
struct LoopRange {
  llvm::MutableArrayRef<Piece> Text;
  unsigned Depth = 0;
  /// The piece through which it was found.
  const Piece *Through = nullptr;
};

/// The piece called \p At, or else the deepest one that lies in all the loops \p Names.
OrRefusal<const Piece *> findPiece(const Plan &P, const Nest &N, llvm::ArrayRef<std::string> Names,
                                   const std::string &At);
/// The depth of the loop around \p P that is called \p Name: `L1`, `L1t`, or its name in the
/// source.
std::optional<unsigned> findLevel(const Nest &N, const Piece &P, llvm::StringRef Name);
LoopRange loopAround(Plan &P, const Piece &Member, unsigned Depth);

} // namespace weft

#endif
