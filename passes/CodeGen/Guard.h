// The run-time tests that make the model true.
#ifndef WEFT_CODEGEN_GUARD_H
#define WEFT_CODEGEN_GUARD_H

#include "Memory.h"
#include "weft/Plan/Version.h"

namespace weft {

class Guard {
public:
  /// A test that fails jumps to \p Failed.
  Guard(Builder &B, llvm::BasicBlock *Failed) : B(B), N(B.N), Failed(Failed) {}

  void require(llvm::Value *Condition);
  /// Reads the bounds and pointers that the nest keeps in memory, each once it is known that the
  /// original would read it too.
  void hoistLoads();
  /// A few compares that send small problems to the original.
  void checkSize(const Threshold &Worthwhile);
  /// The parameters are in range and as assumed, and nothing wraps.
  void checkParameters();
  /// Subscripts stay within their strides, and written arrays overlap no other.
  void checkArrays();
  /// Rows that hold their own lengths all have the length of the first.
  void checkRowLengths();
  /// Reserves the tables for arrays whose rows each have their own address.
  void reserveRowTables(Memory &Cells);
  /// Fills the tables; returns whether written rows overlap nothing.
  llvm::Value *inspectRows(Memory &Cells);

private:
  /// Bytes from Begin up to, and not including, End.
  struct Extent {
    const Array *Of;
    llvm::Value *Begin, *End;
    /// For an array with tables, its rows in each; the bytes then count from the start of each.
    llvm::SmallVector<Range, 2> Rows = {};
    /// The stride of its first dimension, and the bytes that it covers at each step of that.
    llvm::Value *Pitch = nullptr, *Width = nullptr;
  };
  void checkLimits(llvm::ArrayRef<SymbolId> Parameters);
  /// Arithmetic that records an overflow, for `requireNoOverflow`.
  llvm::Value *checked(llvm::Intrinsic::ID Operation, llvm::Value *X, llvm::Value *Y);
  llvm::Value *checked(const Poly &P);
  void requireNoOverflow();
  /// The values of subscript \p D of \p A.
  Range subscriptRange(const Array &A, unsigned D);
  Extent measure(const Array &A);
  /// Whether the rows of each lie in the gaps between those of the other.
  llvm::Value *areSideBySide(const Extent &X, const Extent &Y);
  /// No array is errno itself, which the model does not see a math function write.
  void checkErrno();

  Builder &B;
  const Nest &N;
  llvm::BasicBlock *Failed;
  llvm::Value *Overflowed = nullptr;
  std::vector<Extent> Extents;
  llvm::Value *const *Intervals = nullptr;
};

} // namespace weft

#endif
