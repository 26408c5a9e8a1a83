// The file that `-weft-tuning` names: plans that were found by timing, each for one nest.
//
//   version: 1
//   nests:
//   - function: mxm
//     file: kernels.c
//     nest: 5f0c2a91
//     plan: tile<loops=L0:L1;sizes=64:256>
#ifndef WEFT_DRIVER_TUNINGFILE_H
#define WEFT_DRIVER_TUNINGFILE_H

#include "weft/Plan/Step.h"

namespace weft {

struct TuningEntry {
  /// The symbol or the source name of the function that holds the nest after inlining.
  std::string Function;
  /// The source file whose compilation reports the entry if it is stale; empty means any that
  /// defines the function.
  std::string File;
  /// The fingerprint of the nest's model.
  std::string Nest;
  /// Empty for `off`.
  std::vector<Step> Steps;
  unsigned Line = 0;
};

struct TuningFile {
  std::string Path;
  std::vector<TuningEntry> Entries;
};

/// An error starts with the path and, if the file is malformed, the line.
llvm::Expected<TuningFile> readTuningFile(llvm::StringRef Path);

} // namespace weft

#endif
