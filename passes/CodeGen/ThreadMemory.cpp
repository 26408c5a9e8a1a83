// The buffers of which each thread has its own.
#include "Memory.h"

using namespace llvm;

namespace weft {

Memory::Handle Memory::addPerThread(Value *Bytes) {
  Buffer &Space = Buffers.emplace_back();
  Space.Bytes = multiply(B.index(1), Bytes);
  Space.IsPrivate = true;
  return OnHeap.emplace_back(&Space);
}

/// A replica has the strides of the array, so that one loop body serves both.
void Memory::addReplica(const Array &A, bool IsWhole) {
  Value *Bytes = B.index(A.IsVariable ? B.N.bytesOf(A.ElementType) : A.CellBytes),
        *First = B.index(0);
  if (IsWhole && A.IsVariable)
    Bytes = Variables.lookup(&A)->Bytes;
  for (unsigned D = 0; D < A.rank() && IsWhole && !A.IsVariable; ++D) {
    Range R = B.rangeOf(valuesOf(A.Cells, Poly::symbol(D)), B.N.Context);
    Value *Stride = strideOf({&A}, D);
    First = B.add(First, B.scale(Stride, R.Least));
    Bytes = B.add(Bytes, B.scale(Stride, B.max(B.CreateSub(R.Most, R.Least), B.index(0))));
  }
  Buffer *&Space = Replicas[&A];
  if (!Space) {
    addPerThread(Bytes);
    Space = &Buffers.back();
  }
  if (IsWhole) {
    Space->Bytes = multiply(B.index(1), Bytes);
    Space->Origin = {First};
  }
}

Value *Memory::partOf(Handle Space, Value *Thread) {
  return B.offset(Slices, B.add(B.scale(Thread, SliceBytes), Space->Start));
}

void Memory::enterThread(Value *Thread) {
  for (Buffer &Space : Buffers)
    if (Space.IsPrivate && Space.OnStack)
      placeOnStack(Space);
    else if (Space.IsPrivate)
      Space.Base = partOf(&Space, Thread);
}

void Memory::divertToReplica(const Array &A, Value *Thread, Value *Condition) {
  Value *Own = replicaOf(A, Thread);
  Own = B.offset(Own, B.CreateNeg(Replicas.lookup(&A)->Origin.front()));
  Diversions[&A] = {B.CreateSelect(Condition, Own, baseOf({&A}))};
}

} // namespace weft
