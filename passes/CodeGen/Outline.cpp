#include "Outline.h"
#include "weft/CodeGen/Emit.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace weft {

Function *createDraft(Function &Parent, Type *Result, const DebugLoc &Where, StringRef Suffix,
                      ArrayRef<Type *> Parameters) {
  Module &M = *Parent.getParent();
  Function *Draft =
      Function::Create(FunctionType::get(Result, Parameters, false), GlobalValue::InternalLinkage,
                       Parent.getAddressSpace(), Parent.getName() + Suffix, &M);
  for (Attribute A : Parent.getAttributes().getFnAttrs())
    if (A.isStringAttribute() ||
        is_contained({Attribute::UWTable, Attribute::NoRedZone, Attribute::NullPointerIsValid,
                      Attribute::VScaleRange, Attribute::SanitizeAddress,
                      Attribute::SanitizeHWAddress, Attribute::SanitizeMemory,
                      Attribute::SanitizeThread, Attribute::ShadowCallStack,
                      Attribute::NoImplicitFloat, Attribute::SpeculativeLoadHardening,
                      Attribute::FnRetThunkExtern},
                     A.getKindAsEnum()))
      Draft->addFnAttr(A);
  for (StringRef Hook : {"instrument-function-entry-inlined", "instrument-function-exit-inlined"})
    Draft->removeFnAttr(Hook);
  Draft->addFnAttr(Attribute::NoInline);
  Draft->addFnAttr(Attribute::NoUnwind);
  Draft->addFnAttr(GeneratedAttribute);
  // It stays out of its parent's comdat: ThinLTO may inline a copy of the parent that it discards.
  if (DISubprogram *Original = Parent.getSubprogram()) {
    DIBuilder Debug(M, /*AllowUnresolved=*/false, Original->getUnit());
    unsigned Line = Where ? Where.getLine() : Original->getLine();
    DIFile *File = Where ? Where->getFile() : Original->getFile();
    Draft->setSubprogram(Debug.createFunction(
        File, Draft->getName(), "", File, Line,
        Debug.createSubroutineType(Debug.getOrCreateTypeArray({})), Line, DINode::FlagArtificial,
        DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized |
            DISubprogram::SPFlagLocalToUnit));
    Debug.finalizeSubprogram(Draft->getSubprogram());
  }
  return Draft;
}

Function *finishDraft(Function &Draft, SmallVectorImpl<Value *> &Arguments) {
  MapVector<Value *, SmallVector<Use *>> Foreign;
  for (Instruction &I : instructions(Draft))
    for (Use &Operand : I.operands())
      if (auto *Definition = dyn_cast<Instruction>(Operand);
          Definition ? Definition->getFunction() != &Draft : isa<Argument>(Operand))
        Foreign[Operand].push_back(&Operand);
  auto Types = map_to_vector(Foreign, [](const auto &Entry) { return Entry.first->getType(); });
  Function *Result =
      Function::Create(FunctionType::get(Draft.getReturnType(), Types, false), Draft.getLinkage(),
                       Draft.getAddressSpace(), "", Draft.getParent());
  Result->copyAttributesFrom(&Draft);
  Result->setSubprogram(Draft.getSubprogram());
  Result->takeName(&Draft);
  Result->splice(Result->end(), &Draft);
  for (auto [Entry, Parameter] : zip(Foreign, Result->args())) {
    Arguments.push_back(Entry.first);
    for (Use *Operand : Entry.second)
      Operand->set(&Parameter);
  }
  Draft.eraseFromParent();
  return Result;
}

} // namespace weft
