#include "Team.h"
#include "Outline.h"
#include "weft/Plan/Threads.h"

using namespace llvm;

namespace weft {

Team::Team(Builder &B, Memory &Cells, const Plan &P, bool IgnoresWork)
    : B(B), Cells(Cells), Runtime(B) {
  Value *Useful = IgnoresWork ? B.index(INT32_MAX) : countUsefulThreads(B, P);
  Value *Allowed = B.valueIf(B.CreateICmpSGT(Useful, B.index(1)), [&] {
    return B.keepingErrno([&] { return B.min(Runtime.availableThreads(), Useful); });
  });
  Limit = B.max(Allowed, B.index(1));
  if (any_of(sharedLoops(P.Text), [](Pieces Loop) {
        return Loop.front().Levels[Loop.front().threadDepth()].Threads == Sharing::Wavefront;
      }))
    Progress = Cells.addPerThread(B.index(2 * sizeof(int64_t)));
}

void Team::run(Emit Body) {
  const Nest &N = B.N;
  // Each thread has its own errno, so the caller's is set from theirs.
  Value *Error = N.SetsErrno ? B.stackSlot(B.getInt32Ty()) : nullptr;
  auto CollectErrno = [&]() -> Value * {
    B.CreateStore(B.getInt32(0), B.errnoAddress(), /*isVolatile=*/true);
    Body();
    Value *Own = B.CreateLoad(B.getInt32Ty(), B.errnoAddress(), /*isVolatile=*/true);
    B.ifThen(B.CreateIsNotNull(Own),
             [&] { B.CreateStore(Own, Error)->setAtomic(AtomicOrdering::Monotonic); });
    return nullptr;
  };
  Function *Draft =
      createDraft(N.Where.function(), B.getVoidTy(), N.Where.location(), ".weft.thread");
  B.fill(*Draft, [&] {
    Value *IsForked = B.CreateICmpSGT(Limit, B.index(1));
    Thread = B.valueIf(IsForked, [&] { return Runtime.threadNumber(); });
    Size = B.max(B.valueIf(IsForked, [&] { return Runtime.teamSize(); }), B.index(1));
    Cells.enterThread(Thread);
    if (Error)
      B.keepingErrno(CollectErrno);
    else
      Body();
    B.CreateRetVoid();
  });

  Values Arguments;
  Function *Part = finishDraft(*Draft, Arguments);
  if (Error)
    B.CreateStore(B.getInt32(0), Error);
  auto Fork = [&]() -> Value * {
    Runtime.fork(Limit, *Part, Arguments);
    return nullptr;
  };
  B.ifThen(
      B.CreateICmpSGT(Limit, B.index(1)), [&] { B.keepingErrno(Fork); },
      [&] { B.CreateCall(Part, Arguments); });
  if (Error) {
    Value *Raised = B.CreateLoad(B.getInt32Ty(), Error);
    B.ifThen(B.CreateIsNotNull(Raised),
             [&] { B.CreateStore(Raised, B.errnoAddress(), /*isVolatile=*/true); });
  }
}

void Team::barrier() {
  auto Wait = [&]() -> Value * {
    Runtime.barrier();
    return nullptr;
  };
  B.ifThen(B.CreateICmpSGT(Size, B.index(1)),
           [&] { B.N.SetsErrno ? B.keepingErrno(Wait) : Wait(); });
}

void Team::gather() {
  if (std::exchange(Pending, Work::None) != Work::None)
    barrier();
}

void Team::alone(Emit Body) {
  if (Pending == Work::AnyThread)
    gather();
  IsApart = true;
  B.ifThen(B.CreateIsNull(Thread), Body);
  IsApart = false;
  Pending = Work::FirstThread;
}

void Team::apart(Emit Body) {
  gather();
  IsApart = true;
  Body();
  IsApart = false;
  Pending = Work::AnyThread;
}

Value *Team::progress(Value *Of, ProgressField Field) {
  return B.offset(Cells.partOf(Progress, Of), B.index(int64_t(sizeof(int64_t)) * Field));
}

void Team::publish(ProgressField Field, Value *Reached) {
  B.CreateAlignedStore(Reached, progress(Thread, Field), Align(8))
      ->setAtomic(AtomicOrdering::Release);
}

void Team::startWavefront(Value *FirstRow) {
  publish(LastColumn, B.index(INT64_MIN));
  publish(LastRow, B.CreateSub(FirstRow, B.index(1)));
  barrier();
}

// The column that is read here is never one of an older row: this thread has already waited for
// the end of that row, and the column was cleared before the end was told.
void Team::awaitColumn(Value *Row, Value *Column) {
  Value *Ahead = B.CreateSub(B.CreateSelect(B.CreateIsNull(Thread), Size, Thread), B.index(1));
  auto Read = [&](ProgressField Field) {
    LoadInst *Load = B.CreateAlignedLoad(B.getInt64Ty(), progress(Ahead, Field), Align(8));
    Load->setAtomic(AtomicOrdering::Acquire);
    return Load;
  };
  BasicBlock *Look = B.newBlock("weft.await"), *Yield = B.newBlock("weft.yield"),
             *Ready = B.newBlock("weft.ready");
  B.CreateBr(Look);
  B.SetInsertPoint(Look);
  Value *IsFinished = B.CreateICmpSGE(Read(LastRow), B.CreateSub(Row, B.index(1)));
  B.CreateCondBr(B.CreateOr(B.CreateICmpSGE(Read(LastColumn), Column), IsFinished), Ready, Yield);
  B.SetInsertPoint(Yield);
  // The thread ahead may need this very core.
  B.CreateCall(Yield->getModule()->getOrInsertFunction("sched_yield", B.getInt32Ty()));
  B.CreateBr(Look);
  B.SetInsertPoint(Ready);
}

void Team::finishColumn(Value *Column) { publish(LastColumn, Column); }

void Team::finishRow(Value *Row) {
  // A finished row stands for all those before it, which may be longer.
  awaitColumn(Row, B.index(INT64_MAX));
  publish(LastColumn, B.index(INT64_MIN));
  publish(LastRow, Row);
}

} // namespace weft
