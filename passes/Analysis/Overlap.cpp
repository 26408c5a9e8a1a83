#include "weft/Analysis/Overlap.h"

using namespace llvm;

namespace weft {

bool mayAlias(const Nest &N, const Array &A, const Array &B, AAResults &Aliases) {
  const Value *BaseA = basePointerOf(N, A), *BaseB = basePointerOf(N, B);
  if (!BaseA || !BaseB)
    return true;
  // Scoped no-alias tags hold within one call of an inlined function, not across a whole nest.
  auto Anywhere = [](const Value *Base, const Instruction *I) {
    AAMDNodes Tags;
    Tags.TBAA = I->getMetadata(LLVMContext::MD_tbaa);
    return MemoryLocation::getBeforeOrAfter(Base, Tags);
  };
  for (const Instruction *X : A.Instructions)
    for (const Instruction *Y : B.Instructions)
      if (!Aliases.isNoAlias(Anywhere(BaseA, X), Anywhere(BaseB, Y)))
        return true;
  return false;
}

MaybeRefusal checkOverlapsAreGuardable(const Nest &N, AAResults &Aliases) {
  for (const Array &A : N.Arrays)
    for (const Array &B : N.Arrays)
      if (&A != &B && !A.IsVariable && !B.IsVariable && A.Cells.is_null() &&
          (A.IsWritten || B.IsWritten) && mayAlias(N, A, B, Aliases))
        return Refusal{"Overlap",
                       "the subscript of '" + nameOf(N, A) +
                           "' is not a sum of counters and sizes, so "
                           "it may reach '" +
                           nameOf(N, B) + "'; declare the pointers restrict",
                       A.Instructions.front()->getDebugLoc()};
  return std::nullopt;
}

} // namespace weft
