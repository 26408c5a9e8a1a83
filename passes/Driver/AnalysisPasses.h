#ifndef WEFT_DRIVER_ANALYSISPASSES_H
#define WEFT_DRIVER_ANALYSISPASSES_H

#include "llvm/Passes/PassBuilder.h"

namespace weft {

/// Registers NestAnalysis and the printers of dependences, subscripts and recurrences.
void registerAnalysisPasses(llvm::PassBuilder &Builder);

} // namespace weft

#endif
