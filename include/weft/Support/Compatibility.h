// Everything in which LLVM 19 differs from LLVM 22, for Weft's purposes.
#ifndef WEFT_SUPPORT_COMPATIBILITY_H
#define WEFT_SUPPORT_COMPATIBILITY_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#include <numeric>

namespace weft {

template <typename Range> auto sum_of(const Range &Values) { // NOLINT: LLVM's name for it.
  return std::accumulate(Values.begin(), Values.end(), typename Range::value_type());
}

} // namespace weft
#endif

#endif
