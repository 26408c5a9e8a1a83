// Which loops of a function are worth modelling, alone or together. None of this uses isl.
#ifndef WEFT_MODEL_REGIONS_H
#define WEFT_MODEL_REGIONS_H

#include "weft/Model/Build.h"

namespace weft {

/// The most loops that may follow a nest in one region.
constexpr unsigned MaxFusedLoops = 7;

/// The loops that run after \p L, one after another, when sizes are large.
std::vector<llvm::Loop *> findSuccessors(const llvm::Loop &L, const FunctionFacts &Facts,
                                         unsigned Most);

/// How many of \p Following to model with \p L: up to the last nest that sweeps one of its arrays.
size_t countWorthFusing(const llvm::Loop &L, llvm::ArrayRef<llvm::Loop *> Following);

/// The copies that unswitching makes of a nest for when one of its inner loops never runs.
std::vector<const llvm::Loop *> findColdCopies(const FunctionFacts &Facts);

} // namespace weft

#endif
