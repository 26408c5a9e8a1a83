#include "weft/Model/Expr.h"
#include "weft/Model/Nest.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace weft {

const Expr *ExprPool::get(Expr Node) {
  // Any load of one fixed address may stand for the others.
  Value *Source = Node.Kind == Expr::Hoisted ? nullptr : Node.Source;
  auto [Entry, IsNew] = Known.try_emplace(Key{Node.Kind, Node.Type, Source, Node.Operands,
                                              Node.Guard, Node.Formula, Node.Read, Node.Tag});
  if (!IsNew)
    return Entry->second;
  if (Node.Kind == Expr::Op || Node.Kind == Expr::Select)
    Node.IsInvariant = all_of(Node.Operands, [](const Expr *E) { return E->IsInvariant; }) &&
                       (Node.Kind == Expr::Select || !needsGuard(Node.instruction()));
  else if (Node.Kind == Expr::Index)
    Node.IsInvariant = !Node.Formula.mentions([](SymbolId Id) { return Id < MaxDepth; });
  else
    Node.IsInvariant = Node.Kind == Expr::External || Node.Kind == Expr::Hoisted;
  Node.Id = Nodes.size();
  return Entry->second = &Nodes.emplace_back(std::move(Node));
}

const Expr *ExprPool::external(Value *V) {
  return get({.Kind = Expr::External, .Type = V->getType(), .Source = V});
}

const Expr *ExprPool::load(const Access &Read, const Expr *Guard) {
  return get({.Kind = Expr::Load, .Type = Read.Type, .Guard = Guard, .Read = &Read});
}

const Expr *ExprPool::select(const Expr *Condition, const Expr *IfTrue, const Expr *IfFalse) {
  if (!Condition || IfTrue == IfFalse)
    return IfTrue;
  if (Condition->Kind == Expr::Select && Condition->Operands[1] == truth(Condition, false) &&
      Condition->Operands[2] == truth(Condition, true))
    return select(Condition->Operands[0], IfFalse, IfTrue);
  return get(
      {.Kind = Expr::Select, .Type = IfTrue->Type, .Operands = {Condition, IfTrue, IfFalse}});
}

const Expr *ExprPool::equality(const Expr *A, const Expr *B) {
  unique_value &Compare = Equalities[A->Type];
  if (!Compare)
    Compare.reset(
        new ICmpInst(CmpInst::ICMP_EQ, PoisonValue::get(A->Type), PoisonValue::get(A->Type)));
  return get(
      {.Kind = Expr::Op, .Type = Compare->getType(), .Source = Compare.get(), .Operands = {A, B}});
}

const Expr *ExprPool::truth(const Expr *Like, bool Value) {
  return external(ConstantInt::getBool(Like->Type, Value));
}

const Expr *ExprPool::both(const Expr *A, const Expr *B) {
  if (!A || !B)
    return A ? A : B;
  return select(A, B, truth(A, false));
}

const Expr *ExprPool::either(const Expr *A, const Expr *B) {
  return A && B ? select(A, truth(A, true), B) : nullptr;
}

const Expr *ExprPool::negation(const Expr *A) { return select(A, truth(A, false), truth(A, true)); }

const Expr *ExprPool::rewrite(const Expr *Root, function_ref<const Expr *(const Expr *)> Replace) {
  DenseMap<const Expr *, const Expr *> Done;
  auto Visit = [&](this auto &Self, const Expr *E) -> const Expr * {
    if (!E)
      return nullptr;
    if (const Expr *Result = Done.lookup(E))
      return Result;
    const Expr *Result = Replace(E);
    if (!Result) {
      Expr Copy = *E;
      for (const Expr *&Operand : Copy.Operands)
        Operand = Self(Operand);
      Copy.Guard = Self(Copy.Guard);
      Result = get(std::move(Copy));
    }
    return Done[E] = Result;
  };
  return Visit(Root);
}

void forEachNode(ArrayRef<const Expr *> Roots, function_ref<void(const Expr &)> Visit) {
  SmallPtrSet<const Expr *, 32> Seen;
  auto Walk = [&](this auto &Self, const Expr *E) -> void {
    if (!E || !Seen.insert(E).second)
      return;
    Self(E->Guard);
    if (E->Read)
      Self(E->Read->Address);
    for (const Expr *Operand : E->Operands)
      Self(Operand);
    Visit(*E);
  };
  for (const Expr *Root : Roots)
    Walk(Root);
}

bool areSameExtremum(const Expr *A, const Expr *B) {
  auto KindOf = [](const Expr *E) {
    const auto *Call = E && E->Kind == Expr::Op ? dyn_cast<MinMaxIntrinsic>(E->Source) : nullptr;
    return Call ? Call->getCalledFunction() : nullptr;
  };
  return KindOf(A) && KindOf(A) == KindOf(B);
}

bool needsGuard(const Instruction &I) { return !isSafeToSpeculativelyExecute(&I); }

} // namespace weft
