// Everything in which LLVM 19 differs from LLVM 22, for Weft's purposes.
#ifndef WEFT_SUPPORT_COMPATIBILITY_H
#define WEFT_SUPPORT_COMPATIBILITY_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Instructions.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"

namespace weft {

/// What GEPOperator::collectOffset fills in.
using ScaledIndices = llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>;

} // namespace weft
#else
#include "llvm/Passes/PassPlugin.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"
#include <numeric>

namespace weft {

using ScaledIndices = llvm::MapVector<llvm::Value *, llvm::APInt>;

// These stand in for LLVM's own, with the signatures that they have in 22.
struct SCEVExpander : llvm::SCEVExpander {
  SCEVExpander(llvm::ScalarEvolution &Evolution, const char *Name, bool PreserveLCSSA = true)
      : llvm::SCEVExpander(Evolution, Evolution.getDataLayout(), Name, PreserveLCSSA) {}
};

inline llvm::Type *getLoadStoreType(const llvm::Value *Access) {
  return llvm::getLoadStoreType(const_cast<llvm::Value *>(Access));
}

template <typename Range> auto sum_of(const Range &Values) { // NOLINT: LLVM's name for it.
  return std::accumulate(Values.begin(), Values.end(), typename Range::value_type());
}

} // namespace weft
#endif

#endif
