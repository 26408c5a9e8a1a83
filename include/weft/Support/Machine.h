// What Weft knows of the target core. It follows from the IR and options, never the build host.
#ifndef WEFT_SUPPORT_MACHINE_H
#define WEFT_SUPPORT_MACHINE_H

#include "weft/Support/Options.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"

namespace weft {

constexpr int64_t LineBytes = 64;
constexpr int64_t PageBytes = 4096;

/// Cycles that one instruction takes.
struct Timing {
  /// Until its result is ready.
  double Latency = 1;
  /// Of the core's arithmetic units, all together.
  double Issue = 0.25;
};

struct Machine {
  int64_t VectorBits = 128, VectorRegisters = 16, ScalarRegisters = 16;
  int64_t L1Bytes = 32 << 10, L2Bytes = 512 << 10, L3Bytes = 8 << 20;
  int64_t L1Ways = 8, TlbEntries = 1536;
  double AddLatency = 3, MultiplyLatency = 3, FusedLatency = 4, DivideLatency = 13;
  /// From a store to a load of the same cell.
  double ForwardLatency = 8;
  bool HasFusedMultiplyAdd = false, HasMaskedLoads = false, HasCheapMaskedStores = false;

  /// LLVM's vectorizer may turn a sum of fused multiply-adds into products and sums.
  bool SplitsFusedSums = false;
  /// Emitted code may call malloc and free.
  bool CanAllocate = false;

  static Machine describe(const llvm::Function &F, const llvm::TargetTransformInfo &TTI,
                          const llvm::TargetLibraryInfo &Library, const Options &Opts);
  Timing timingOf(const llvm::Instruction &I) const;
  /// Before AVX-512, bytes and 16-bit words have no masked loads.
  bool masksLoadsOf(int64_t ElementBytes) const {
    return HasMaskedLoads && (ElementBytes >= 4 || HasCheapMaskedStores);
  }
  int64_t lanesOf(int64_t ElementBytes) const {
    return std::max<int64_t>(1, VectorBits / 8 / ElementBytes);
  }
};

bool isSquareRoot(const llvm::Instruction &I);

} // namespace weft

#endif
