// The `-weft-*` options, read once into a struct.
#ifndef WEFT_SUPPORT_OPTIONS_H
#define WEFT_SUPPORT_OPTIONS_H

#include <cstdint>
#include <string>
#include <vector>

namespace weft {

enum class PlanFormat : uint8_t { None, Text, Json };

struct Options {
  bool Eager = false;
  bool Parallel = false;
  bool SmallVersions = true;
  bool Verify = false;
  PlanFormat PrintPlan = PlanFormat::None;
  /// Steps that the planner may use; empty means all.
  std::vector<std::string> Steps;
  /// Cache tile sizes, outermost loop first; empty means that the cost model chooses.
  std::vector<unsigned> TileSizes;
  /// Overrides of the machine description; zero keeps the target's value.
  unsigned L1Bytes = 0, L2Bytes = 0, L3Bytes = 0, VectorBits = 0;
  unsigned CopyMaxBytes = 0, CopyMaxDimensions = 0;
  uint64_t IslQuota = 0;
  /// A 64-bit global that counts the runs of transformed nests.
  std::string CounterSymbol;

  static Options fromCommandLine();
  bool allowsStep(const std::string &Name) const;
};

} // namespace weft

#endif
