#include "weft/Support/Machine.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace weft {
namespace {

/// LLVM reports the same caches for every x86, so they come from this table.
struct CoreRow {
  const char *NamePrefix;
  int64_t L1Kilobytes, L2Kilobytes, L1Ways;
  double AddLatency, MultiplyLatency;
};
constexpr CoreRow Cores[] = {
    {"znver4", 32, 1024, 8, 3, 3},         {"znver5", 48, 1024, 12, 2, 3},
    {"znver", 32, 512, 8, 3, 3},           {"haswell", 32, 256, 8, 3, 5},
    {"broadwell", 32, 256, 8, 3, 3},       {"skylake-avx512", 32, 1024, 8, 4, 4},
    {"skylake", 32, 256, 8, 4, 4},         {"cascadelake", 32, 1024, 8, 4, 4},
    {"icelake-client", 48, 512, 12, 4, 4}, {"icelake-server", 48, 1280, 12, 4, 4},
    {"tigerlake", 48, 1280, 12, 4, 4},     {"alderlake", 48, 1280, 12, 2, 4},
    {"raptorlake", 48, 2048, 12, 2, 4},    {"sapphirerapids", 48, 2048, 12, 2, 4},
    {"emeraldrapids", 48, 2048, 12, 2, 4}, {"graniterapids", 48, 2048, 12, 2, 4},
    {"x86-64-v4", 32, 1024, 8, 4, 4},      {"neoverse", 64, 1024, 4, 2, 3},
    {"apple", 128, 4096, 8, 3, 4}};

} // namespace

Machine Machine::describe(const Function &F, const TargetTransformInfo &TTI,
                          const TargetLibraryInfo &Library, const Options &Opts) {
  Machine M;
  StringRef Cpu = F.getFnAttribute("target-cpu").getValueAsString();
  const auto *Core =
      find_if(Cores, [&](const CoreRow &R) { return Cpu.starts_with(R.NamePrefix); });
  if (Core != std::end(Cores)) {
    M.L1Bytes = Core->L1Kilobytes << 10;
    M.L2Bytes = Core->L2Kilobytes << 10;
    M.L1Ways = Core->L1Ways;
    // AMD's cores share 32 MB among few.
    M.L3Bytes = Cpu.starts_with("znver") ? 24 << 20 : 2 * M.L3Bytes;
    M.AddLatency = Core->AddLatency;
    M.MultiplyLatency = Core->MultiplyLatency;
  }
  M.VectorBits =
      int64_t(TTI.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector).getFixedValue());
  M.VectorRegisters = std::max(8U, TTI.getNumberOfRegisters(TTI.getRegisterClassForType(true)));
  M.ScalarRegisters = TTI.getNumberOfRegisters(TTI.getRegisterClassForType(false));

  Triple Target(F.getParent()->getTargetTriple());
  // Elsewhere errno, which a failed allocation must leave alone, has other names.
  M.CanAllocate = Library.has(LibFunc_malloc) && Library.has(LibFunc_free) && Target.isOSLinux() &&
                  !Target.isAndroid();
  bool IsX86 = Target.isX86();
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  M.HasFusedMultiplyAdd = !IsX86 || Features.contains("+fma") || M.VectorBits >= 256;
  M.SplitsFusedSums = TTI.enableOrderedReductions();
  M.HasMaskedLoads = IsX86 && M.VectorBits >= 256;
  M.HasCheapMaskedStores = IsX86 && M.VectorRegisters >= 32;
  // LLVM prefers 256 bits on Intel's AVX-512 cores for mixed code; register tiles want all 512.
  if (M.HasCheapMaskedStores && !F.hasFnAttribute("prefer-vector-width"))
    M.VectorBits = 512;

  auto Override = [](int64_t &Field, unsigned Value) { Field = Value ? Value : Field; };
  Override(M.L1Bytes, Opts.L1Bytes);
  Override(M.L2Bytes, Opts.L2Bytes);
  Override(M.L3Bytes, Opts.L3Bytes);
  Override(M.VectorBits, llvm::bit_floor(Opts.VectorBits));
  return M;
}

bool isSquareRoot(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && (Callee->getIntrinsicID() == Intrinsic::sqrt ||
                    (!Call->isNoBuiltin() && is_contained({"sqrt", "sqrtf"}, Callee->getName())));
}

Timing Machine::timingOf(const Instruction &I) const {
  switch (I.getOpcode()) {
  case Instruction::FAdd:
  case Instruction::FSub:
    // A sum that may contract joins the product that feeds it.
    if (HasFusedMultiplyAdd && I.hasAllowContract() && any_of(I.operands(), [](const Value *V) {
          const auto *Product = dyn_cast<Instruction>(V);
          return Product && Product->getOpcode() == Instruction::FMul;
        }))
      return {FusedLatency, 0};
    return {AddLatency, 0.35};
  case Instruction::FMul:
    return {MultiplyLatency, 0.5};
  case Instruction::FNeg:
  case Instruction::Trunc:
  case Instruction::BitCast:
  case Instruction::Freeze:
    return {0, 0};
  case Instruction::FDiv:
    return {DivideLatency, 4.5};
  case Instruction::Mul:
    return {3, 0.5};
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::SRem:
  case Instruction::URem:
    return isa<Constant>(I.getOperand(1)) ? Timing{6, 2} : Timing{14, 7};
  case Instruction::SIToFP:
  case Instruction::UIToFP:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
  case Instruction::FPExt:
  case Instruction::FPTrunc:
    return {4, 0.7};
  case Instruction::Call:
    break;
  default:
    return {};
  }
  const auto &Call = cast<CallInst>(I);
  switch (Call.getIntrinsicID()) {
  case Intrinsic::fmuladd:
  case Intrinsic::fma:
    if (HasFusedMultiplyAdd)
      return {FusedLatency, 0.5};
    return {AddLatency + MultiplyLatency, 0.75};
  case Intrinsic::smin:
  case Intrinsic::smax:
  case Intrinsic::umin:
  case Intrinsic::umax:
  case Intrinsic::abs:
    return {2, 0.4};
  case Intrinsic::minnum:
  case Intrinsic::maxnum:
    return {3, 1};
  case Intrinsic::fabs:
  case Intrinsic::copysign:
    return {};
  default:
    if (isSquareRoot(I))
      return {20, 8};
    return Call.getType()->isIntegerTy() && Call.getIntrinsicID() ? Timing{2, 1} : Timing{40, 20};
  }
}

} // namespace weft
