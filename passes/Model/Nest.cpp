#include "weft/Model/Nest.h"
#include "weft/Support/SourceNames.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace weft {

bool hasSmallCoefficients(const Poly &P) {
  return P.isValid() && P.degree() <= 1 && all_of(P.terms(), [](const Poly::Term &T) {
           return std::abs(T.second) <= int64_t(1) << (T.first.empty() ? 40 : 24);
         });
}

std::vector<const Access *> Statement::accesses() const {
  std::vector<const Access *> All = Reads;
  if (Write)
    All.push_back(Write);
  return All;
}

bool Statement::touches(const Array &A) const {
  auto IsToIt = [&](const Access *X) { return X && X->Target == &A; };
  return IsToIt(Write) || any_of(Reads, IsToIt);
}

bool Statement::mayBeSkipped() const {
  // `a && b` is `a ? b : false`, with the earlier test first.
  for (const Expr *Test = depth() > 0 ? Predicate : nullptr; Test;) {
    bool IsOnData = false, Moves = false;
    forEachNode(Test, [&](const Expr &E) {
      IsOnData |= E.Read != nullptr;
      Moves |= E.Formula.mentions([&](SymbolId Id) { return Id == depth() - 1; }) ||
               (E.Read && any_of(E.Read->Subscripts,
                                 [&](const Subscript &X) { return X.Row.Coef[depth() - 1] != 0; }));
    });
    if (!Moves)
      return IsOnData;
    const auto *Otherwise = dyn_cast_or_null<ConstantInt>(
        Test->Kind == Expr::Select ? Test->Operands[2]->Source : nullptr);
    Test = Otherwise && Otherwise->isZero() ? Test->Operands[0] : nullptr;
  }
  return false;
}

const DataLayout &Nest::layout() const { return Where.function().getParent()->getDataLayout(); }

int64_t Nest::bytesOf(Type *T) const {
  return int64_t(layout().getTypeAllocSize(T).getFixedValue());
}

unsigned commonDepth(const Statement &A, const Statement &B) {
  return std::ranges::mismatch(A.Loops, B.Loops).in1 - A.Loops.begin();
}

Poly termsOfKind(const Nest &N, const Poly &P, Symbol::KindType Kind) {
  return P.termsWith([&](SymbolId Id) { return N.Symbols[Id].Kind == Kind; });
}

static const Value *pointerIn(const Nest &N, const Poly &Address) {
  Poly Pointer = pointerPart(N, Address);
  return Pointer.isZero() ? nullptr
                          : N.Symbols[Pointer.terms().front().first.front()].Value->Source;
}

const Value *basePointerOf(const Nest &N, const Array &A) { return pointerIn(N, A.Base); }

std::string nameOf(const Nest &N, const Array &A) {
  std::string Name;
  if (A.isScalar() && A.Source) {
    Name = findVariableName(*A.Source);
  } else if (A.Source) {
    const Value *Base =
        pointerIn(N, A.hasTables() && !basePointerOf(N, A) ? A.Tables.front().Address : A.Base);
    Name = findArrayName(*cast<Instruction>(A.Source), Base);
    // An access that LLVM has hoisted has no position, but another may.
    for (const Instruction *Other : A.Instructions)
      Name = Name.empty() ? findArrayName(*Other, Base) : Name;
  }
  return Name.empty() ? "A" + std::to_string(A.Id) : Name;
}

bool isCalled(const Nest &N, const Array &A, StringRef Name) {
  StringRef Number = Name;
  unsigned Id = 0;
  if (Number.consume_front_insensitive("A") && !Number.getAsInteger(10, Id) && Id < N.Arrays.size())
    return Id == A.Id;
  return Name == nameOf(N, A);
}

std::string nameOf(const NestLoop &L) {
  std::string Name = L.Source ? findLoopName(*L.Source) : "";
  return Name.empty() ? "L" + std::to_string(L.Id) : Name;
}

DebugLoc locationOf(const Statement &S, const Access &A) {
  bool HasOwn = A.Source && A.Source->getDebugLoc() && A.Source->getDebugLoc().getLine() != 0;
  return userLocation(HasOwn ? A.Source->getDebugLoc() : S.Where);
}

} // namespace weft
