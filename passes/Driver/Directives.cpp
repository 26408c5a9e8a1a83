#include "Directives.h"
#include "weft/CodeGen/Emit.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace weft {

constexpr StringLiteral MarkName = "weft.plan";

Expected<Annotation> findAnnotation(const Function &F) {
  Annotation Result;
  const GlobalVariable *Table = F.getParent()->getNamedGlobal("llvm.global.annotations");
  if (!Table || !Table->hasInitializer())
    return Result;
  for (const Value *Entry : Table->getInitializer()->operands()) {
    const auto *Fields = dyn_cast<ConstantStruct>(Entry);
    StringRef Text;
    if (!Fields || Fields->getOperand(0)->stripPointerCasts() != &F ||
        !getConstantStringInfo(Fields->getOperand(1), Text))
      continue;
    auto [Owner, Request] = Text.split(':');
    if (!Owner.trim().equals_insensitive("weft"))
      continue;
    if (Request.trim().equals_insensitive("off")) {
      Result.IsOff = true;
      continue;
    }
    Expected<std::vector<Step>> Steps = parseSteps(Request);
    if (!Steps)
      return Steps.takeError();
    append_range(Result.Steps, *Steps);
  }
  return Result;
}

MaybeRefusal checkPragmas(const Loop &L) {
  for (const Loop *Inner : L.getLoopsInPreorder()) {
    const MDNode *Id = Inner->getLoopID();
    for (unsigned I = 1; Id && I < Id->getNumOperands(); ++I) {
      const auto *Property = dyn_cast<MDNode>(Id->getOperand(I));
      const auto *Name = Property && Property->getNumOperands()
                             ? dyn_cast_or_null<MDString>(Property->getOperand(0))
                             : nullptr;
      StringRef Key = Name ? Name->getString() : "";
      // `-fno-unroll-loops` puts unroll.disable on every loop, and so do LLVM's own passes.
      if (Key.consume_front("llvm.loop.") && !Key.contains("followup") && Key != "unroll.disable" &&
          Key != "unroll.runtime.disable" &&
          is_contained(
              {"vectorize", "interleave", "unroll", "unroll_and_jam", "distribute", "pipeline"},
              Key.split('.').first))
        return Refusal{
            "Pragma",
            "a pragma sets how one of its loops is compiled; remove it to let Weft choose",
            Inner->getStartLoc()};
    }
  }
  return std::nullopt;
}

std::optional<Mark> findMark(const Loop &L) {
  const MDNode *Node = findOptionMDForLoop(&L, MarkName);
  if (!Node)
    return std::nullopt;
  auto Field = [&](unsigned I) {
    const auto *Text =
        I < Node->getNumOperands() ? dyn_cast<MDString>(Node->getOperand(I)) : nullptr;
    return Text ? Text->getString() : "";
  };
  Mark Result;
  Result.Steps = expectedToOptional(parseSteps(Field(1))).value_or(std::vector<Step>());
  Result.Generated = L.getHeader()->getModule()->getFunction(Field(2));
  if (!Result.Generated || !Result.Generated->hasFnAttribute(GeneratedAttribute) ||
      !Result.Generated->hasOneUse() || Field(3).getAsInteger(10, Result.Loops))
    return Mark();
  return Result;
}

void setMark(ArrayRef<Loop *> Loops, ArrayRef<Step> Steps, const Function &Generated) {
  LLVMContext &C = Generated.getContext();
  for (Loop *L : Loops) {
    SmallVector<Metadata *> Fields{MDString::get(C, MarkName)};
    if (L == Loops.front())
      for (const std::string &Text :
           {toText(Steps), Generated.getName().str(), std::to_string(Loops.size())})
        Fields.push_back(MDString::get(C, Text));
    L->setLoopID(
        makePostTransformationMetadata(C, L->getLoopID(), {MarkName}, {MDNode::get(C, Fields)}));
  }
}

} // namespace weft
