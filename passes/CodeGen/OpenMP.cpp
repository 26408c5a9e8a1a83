#include "OpenMP.h"
#include "Outline.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"

using namespace llvm;
using namespace llvm::omp;

namespace weft {

static Value *call(Builder &B, OpenMPIRBuilder &Runtime, RuntimeFunction Name,
                   ArrayRef<Value *> Arguments = {}) {
  return B.CreateCall(Runtime.getOrCreateRuntimeFunction(Runtime.M, Name), Arguments);
}

OpenMP::OpenMP(Builder &B)
    : B(B), Runtime(std::make_unique<OpenMPIRBuilder>(*B.GetInsertBlock()->getModule())) {
  Runtime->Config.setIsTargetDevice(false);
  Runtime->Config.setIsGPU(false);
  Runtime->initialize();
}

OpenMP::~OpenMP() = default;

Value *OpenMP::location() {
  uint32_t Size = 0;
  Constant *Text = Runtime->getOrCreateDefaultSrcLocStr(Size);
  return Runtime->getOrCreateIdent(Text, Size);
}

Value *OpenMP::availableThreads() {
  Value *IsNested = B.CreateIsNotNull(call(B, *Runtime, OMPRTL_omp_in_parallel));
  Value *Most = B.CreateSExt(call(B, *Runtime, OMPRTL_omp_get_max_threads), B.getInt64Ty());
  return B.CreateSelect(IsNested, B.index(1), Most);
}

Value *OpenMP::threadNumber() {
  return B.CreateZExt(call(B, *Runtime, OMPRTL_omp_get_thread_num), B.getInt64Ty());
}

Value *OpenMP::teamSize() {
  return B.CreateZExt(call(B, *Runtime, OMPRTL_omp_get_num_threads), B.getInt64Ty());
}

void OpenMP::barrier() {
  Value *Where = location();
  call(B, *Runtime, OMPRTL___kmpc_barrier,
       {Where, call(B, *Runtime, OMPRTL___kmpc_global_thread_num, Where)});
}

/// The function that the runtime calls, with two thread numbers and a \p Record of arguments.
static Function *createEntry(const Nest &N, Function &Body, StructType *Record) {
  Type *Pointer = PointerType::getUnqual(Body.getContext());
  Function *Entry = createDraft(N.Where.function(), Body.getReturnType(), N.Where.location(),
                                ".weft.fork", {Pointer, Pointer, Pointer});
  Builder B(N, *Entry);
  B.locate({});
  Values Arguments;
  for (auto [Index, Field] : enumerate(Record->elements()))
    Arguments.push_back(B.CreateLoad(Field, B.CreateStructGEP(Record, Entry->getArg(2), Index)));
  B.CreateCall(&Body, Arguments);
  B.CreateRetVoid();
  return Entry;
}

void OpenMP::fork(Value *Threads, Function &Body, ArrayRef<Value *> Arguments) {
  StructType *Record = StructType::get(B.getContext(), Body.getFunctionType()->params());
  Value *Shared = B.stackSlot(Record), *Where = location();
  for (auto [Index, Argument] : enumerate(Arguments))
    B.CreateStore(Argument, B.CreateStructGEP(Record, Shared, Index));
  Value *Caller = call(B, *Runtime, OMPRTL___kmpc_global_thread_num, Where);
  call(B, *Runtime, OMPRTL___kmpc_push_num_threads,
       {Where, Caller, B.CreateTrunc(Threads, B.getInt32Ty())});
  call(B, *Runtime, OMPRTL___kmpc_fork_call,
       {Where, B.getInt32(1), createEntry(B.N, Body, Record), Shared});
}

} // namespace weft
