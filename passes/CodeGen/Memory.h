// The addresses of cells, in the user's arrays and in the buffers of variables and copies.
#ifndef WEFT_CODEGEN_MEMORY_H
#define WEFT_CODEGEN_MEMORY_H

#include "Builder.h"
#include "weft/Plan/Storage.h"

namespace weft {

class Memory {
  struct Buffer;

public:
  using Handle = const Buffer *;

  explicit Memory(Builder &B) : B(B) {}

  /// Each of these reserves space, which `allocate` then provides.
  /// \{
  void addVariable(const Array &Variable, Pieces Text);
  /// \p Extents are the most cells that one run of the copy's loop needs, by dimension.
  void addCopy(const Copy &C, llvm::ArrayRef<llvm::Value *> Extents, bool IsPrivate);
  /// One pointer for each row, however many tables lead to it.
  void addRowTable(const Array &A, llvm::ArrayRef<Range> Rows);
  /// Returns where to find the pointer.
  llvm::Value *const &addScratch(llvm::Value *Bytes);
  /// Space for each thread that the others can reach too.
  Handle addPerThread(llvm::Value *Bytes);
  /// Each thread's stand-in for \p A, or for one cell of it.
  void addReplica(const Array &A, bool IsWhole);
  /// \}

  /// Returns false, at run time, if that takes over \p MaxBytes on one thread or malloc fails.
  llvm::Value *allocate(int64_t MaxBytes, llvm::Value *Threads);
  void release();
  bool usesHeap() const { return !OnHeap.empty(); }

  /// From here on the private buffers are those of \p Thread.
  void enterThread(llvm::Value *Thread);
  llvm::Value *partOf(Handle Space, llvm::Value *Thread);
  llvm::Value *replicaOf(const Array &A, llvm::Value *Thread) {
    return partOf(Replicas.lookup(&A), Thread);
  }
  /// These send the accesses to \p A elsewhere, until `endDiversions`.
  void divertToCell(const Array &A, llvm::Value *Cell) { Diversions[&A] = {Cell, true}; }
  void divertToReplica(const Array &A, llvm::Value *Thread, llvm::Value *Condition);
  void endDiversions() { Diversions.clear(); }

  /// Says which cell comes first in the buffer, for the run of the loop that follows.
  void placeCopy(const Copy &C, Values Origin);
  /// Makes \p Alias another name for the buffer of \p C.
  void shareBuffer(const Copy &Alias, const Copy &C) { Copies[&Alias] = Copies.lookup(&C); }

  /// The cell at \p Subscripts plus \p Offsets. The offsets must not lead out of a panel's strip.
  llvm::Value *address(Location Where, llvm::ArrayRef<llvm::Value *> Subscripts,
                       llvm::ArrayRef<llvm::Value *> Offsets = {});
  /// The bytes that \p Step moves an address by; null if it moves to another row of a table.
  llvm::Value *bytesAlong(Location Where, const Point &Step);
  llvm::Value *rowTableEntry(const Array &A, llvm::ArrayRef<llvm::Value *> Row);
  /// The row of the table that is nearest to \p Row.
  llvm::Value *nearestRow(const Array &A, unsigned Dimension, llvm::Value *Row);

  llvm::Align alignmentOf(Location Where, const Access &A) const;
  /// Tells alias analysis what the guard has proved about \p I.
  void annotate(llvm::Instruction *I, Location Where, const Access *A);

private:
  struct Buffer {
    llvm::Value *Base = nullptr, *Bytes = nullptr;
    /// By dimension; the origin of a Tiled one follows from its tile loop.
    Values StrideBytes = {}, Origin = {};
    llvm::Value *StripBytes = nullptr;
    Values LastRow = {};
    VariableLayout Layout = {};
    /// Each thread has its own: this far into its slice of the heap block, or on its stack.
    bool IsPrivate = false;
    llvm::Value *Start = nullptr;
    llvm::Type *OnStack = nullptr;
  };
  struct Diversion {
    llvm::Value *Base = nullptr;
    bool IsOneCell = false;
  };
  llvm::Value *baseOf(Location Where);
  void placeOnStack(Buffer &Space);
  Buffer *bufferOf(Location Where) const;
  llvm::Value *strideOf(Location Where, unsigned Dimension);
  void reserve(Buffer &Space, llvm::Value *Bytes, llvm::Type *Cell);
  llvm::Value *multiply(llvm::Value *Bytes, llvm::Value *Count);

  Builder &B;
  std::deque<Buffer> Buffers;
  llvm::DenseMap<const Array *, Buffer *> Variables, RowTables, Replicas;
  llvm::DenseMap<const Array *, Diversion> Diversions;
  llvm::DenseMap<const Copy *, Buffer *> Copies;
  std::vector<Buffer *> OnHeap;
  int64_t StackBytes = 0;
  llvm::Value *Block = nullptr, *Slices = nullptr, *SliceBytes = nullptr;
  llvm::MapVector<const void *, llvm::MDNode *> Scopes;
};

} // namespace weft

#endif
