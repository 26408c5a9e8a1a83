// Calls to the OpenMP runtime. LLVM's builder for them is a heavy header, so only one file has it.
#ifndef WEFT_CODEGEN_OPENMP_H
#define WEFT_CODEGEN_OPENMP_H

#include "Builder.h"

namespace llvm {
class OpenMPIRBuilder;
} // namespace llvm

namespace weft {

class OpenMP {
public:
  explicit OpenMP(Builder &B);
  ~OpenMP();

  /// The threads that a new region may have: one, inside another region.
  llvm::Value *availableThreads();
  llvm::Value *threadNumber();
  llvm::Value *teamSize();
  void barrier();
  /// Calls \p Body with \p Arguments on each of at most \p Threads threads.
  void fork(llvm::Value *Threads, llvm::Function &Body, llvm::ArrayRef<llvm::Value *> Arguments);

private:
  llvm::Value *location();

  Builder &B;
  std::unique_ptr<llvm::OpenMPIRBuilder> Runtime;
};

} // namespace weft

#endif
