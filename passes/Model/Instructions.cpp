#include "Instructions.h"
#include "Integers.h"
#include "weft/Support/Compatibility.h"
#include "weft/Support/SourceNames.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft {

constexpr unsigned DomainError = 1, RangeError = 2;
/// New loops compute every case of a switch, and then pick one.
constexpr unsigned MaxCases = 8;

bool isMarker(const CallInst &Call) {
  // Emitting a nest drops lifetime markers, which keeps its local arrays alive throughout.
  return isa<DbgInfoIntrinsic, AssumeInst, NoAliasScopeDeclInst, PseudoProbeInst>(Call) ||
         Call.getIntrinsicID() == Intrinsic::prefetch || Call.isLifetimeStartOrEnd();
}

static bool isPure(const CallInst &Call) {
  return Call.doesNotAccessMemory() && Call.willReturn() && Call.doesNotThrow() &&
         !Call.isConvergent() && !Call.isInlineAsm() && !Call.hasOperandBundles() &&
         !Call.getType()->isPointerTy();
}

unsigned errnoValuesOf(const CallInst &Call, const TargetLibraryInfo &Library) {
  LibFunc Function = NotLibFunc;
  if (isPure(Call) || Call.isStrictFP() || !Library.getLibFunc(Call, Function) ||
      !Library.has(Function))
    return 0;
  StringRef Name = Library.getName(Function);
  if (Call.getType()->isFloatTy())
    Name = Name.drop_back();
  // C lets a library report underflow in `sin` or `tan`; glibc and musl do not.
  if (is_contained({"sqrt", "sin", "cos", "tan", "asin", "acos", "acosh", "fmod"}, Name))
    return DomainError;
  if (is_contained({"exp", "exp2", "exp10", "expm1", "sinh", "cosh", "tanh", "asinh", "atan",
                    "atan2", "hypot", "erf", "cbrt", "ldexp"},
                   Name))
    return RangeError;
  // Only a negative base with a fractional exponent is outside the domain of `pow`.
  const APFloat *Fixed = nullptr;
  if (Name == "pow" && ((match(Call.getArgOperand(0), m_APFloat(Fixed)) && !Fixed->isNegative()) ||
                        (match(Call.getArgOperand(1), m_APFloat(Fixed)) && Fixed->isInteger())))
    return RangeError;
  return is_contained({"pow", "log", "log2", "log10", "log1p", "atanh"}, Name)
             ? DomainError | RangeError
             : 0;
}

static bool isScalar(Type *T) {
  return T->isIntegerTy() || T->isFloatingPointTy() || T->isPointerTy();
}

static bool worksOnScalars(const Instruction &I) {
  return isScalar(I.getType()) &&
         all_of(I.operands(), [](const Value *V) { return isScalar(V->getType()); });
}

static Refusal typeRefusal(const Instruction &I) {
  return {"Type", "the loop already works on vectors or whole aggregates", I.getDebugLoc()};
}

static MaybeRefusal checkCall(const CallInst &Call, const TargetLibraryInfo &Library) {
  if (isa<MemIntrinsic>(Call) || isMarker(Call))
    return std::nullopt;
  if (isPure(Call) || errnoValuesOf(Call, Library))
    return worksOnScalars(Call) ? std::nullopt : MaybeRefusal(typeRefusal(Call));
  if (Call.getIntrinsicID() == Intrinsic::stacksave)
    return Refusal{"Type", "the loop declares an array of run-time size; declare it outside",
                   Call.getDebugLoc()};
  const Function *Callee = Call.getCalledFunction();
  if (Callee && is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}, Callee->getName()))
    return Refusal{"Call",
                   "complex arithmetic calls a library to handle infinities; write out the real "
                   "and imaginary parts, or compile with -fcx-limited-range",
                   Call.getDebugLoc()};
  LibFunc Function = NotLibFunc;
  bool IsMath = Library.getLibFunc(Call, Function) && Call.getType()->isFloatingPointTy();
  return Refusal{"Call",
                 "the call to " + calleeName(Call) +
                     (IsMath ? " may set errno, so its order matters; compile with -fno-math-errno"
                             : " may touch memory or not return; make it inline, declare it "
                               "__attribute__((const)), or move it out of the loop"),
                 Call.getDebugLoc()};
}

MaybeRefusal checkInstruction(const Instruction &I, const TargetLibraryInfo &Library) {
  const DebugLoc &Where = I.getDebugLoc();
  if (I.isVolatile() || I.isAtomic())
    return Refusal{"Volatile", "a volatile or atomic access must keep its place in the order",
                   Where};
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return checkCall(*Call, Library);
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return Refusal{
        "Call", "the call to " + calleeName(*Call) + " may throw; move it out of the loop", Where};
  if (const auto *Switch = dyn_cast<SwitchInst>(&I); Switch && Switch->getNumCases() > MaxCases)
    return Refusal{"ControlFlow",
                   "the loop holds a switch with more than " + utostr(MaxCases) +
                       " cases; look the value up in a table",
                   Where};
  if (isa<BranchInst, SwitchInst>(I))
    return std::nullopt;
  if (I.isTerminator())
    return Refusal{"ControlFlow", "the loop holds a computed jump", Where};
  if (isa<AllocaInst>(I))
    return Refusal{"Type", "the loop declares an array of run-time size; declare it outside",
                   Where};
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (Pointer ? isScalar(getLoadStoreType(&I)) && Integers::isModelled(Pointer->getType())
              : !I.mayReadOrWriteMemory() && !I.isEHPad() && worksOnScalars(I))
    return std::nullopt;
  return typeRefusal(I);
}

MaybeRefusal prescan(const Loop &L, const FunctionFacts &Facts) {
  // The walk might have dropped a path that only small sizes take; such paths rarely hold a call.
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : make_range(Block->getFirstNonPHIIt(), Block->end()))
      if (MaybeRefusal Reason = checkInstruction(I, Facts.Library))
        return Reason;
  return std::nullopt;
}

} // namespace weft
