// The threads that run a nest.
//
// One parallel region holds the whole plan. Every thread runs the loops around the shared ones,
// and the first thread alone runs what lies between them. With one thread, the region's function
// is simply called, and the runtime is not.
#ifndef WEFT_CODEGEN_TEAM_H
#define WEFT_CODEGEN_TEAM_H

#include "Memory.h"
#include "OpenMP.h"

namespace weft {

class Team {
public:
  /// Decides how many threads the work of \p P pays for, and reserves what they need.
  Team(Builder &B, Memory &Cells, const Plan &P, bool IgnoresWork);

  /// The most threads that will run.
  llvm::Value *limit() const { return Limit; }
  /// Runs \p Body, in a function of its own, on every thread.
  void run(Emit Body);

  /// The rest are for use inside `run`.
  llvm::Value *Thread = nullptr, *Size = nullptr;
  /// Whether every thread runs what is being emitted.
  bool isTogether() const { return !IsApart; }
  /// Only the first thread runs \p Body.
  void alone(Emit Body);
  /// Each thread runs \p Body for its own part of some work, once all earlier work is done.
  void apart(Emit Body);
  /// Waits for all earlier work of all threads, if there may be any.
  void gather();

  /// Threads take the rows of a wavefront in turn. Each tells how far it is, and waits until the
  /// row before its own is as far.
  /// \{
  void startWavefront(llvm::Value *FirstRow);
  void awaitColumn(llvm::Value *Row, llvm::Value *Column);
  void finishColumn(llvm::Value *Column);
  void finishRow(llvm::Value *Row);
  /// \}

private:
  enum ProgressField : uint8_t { LastRow, LastColumn };
  llvm::Value *progress(llvm::Value *Of, ProgressField Field);
  void publish(ProgressField Field, llvm::Value *Reached);
  void barrier();

  Builder &B;
  Memory &Cells;
  OpenMP Runtime;
  llvm::Value *Limit = nullptr;
  Memory::Handle Progress = nullptr;
  bool IsApart = false;
  /// What has run since the last barrier.
  enum class Work : uint8_t { None, FirstThread, AnyThread } Pending = Work::None;
};

/// The most threads that the sizes at run time can keep busy and pay for.
llvm::Value *countUsefulThreads(Builder &B, const Plan &P);

} // namespace weft

#endif
