// Scalar loops and statements, from isl's syntax trees.
#include "Loops.h"
#include "weft/Plan/Syntax.h"

using namespace llvm;

namespace weft {

Value *LoopEmitter::addressOf(const Access &A, const Piece *P, ArrayRef<Value *> Counters) {
  if (A.Address)
    return evaluate(A.Address, P, Counters);
  Values Subscripts;
  for (const Subscript &S : A.Subscripts)
    Subscripts.push_back(B.evaluate(S.poly(), Counters));
  return Cells.address(P ? Location::of(*P, A) : Location{A.Target}, Subscripts);
}

Value *LoopEmitter::evaluate(const Expr *E, const Piece *P, ArrayRef<Value *> Counters) {
  if (E->IsInvariant)
    return B.invariant(E);
  if (E->Kind == Expr::Index)
    return B.evaluate(E->Formula, Counters, E->Type);
  if (Value *Known = Computed.lookup(E))
    return Known;
  const Expr *Read = P ? P->readFor(E) : E;
  // Operands come first and unconditionally, so that every value dominates all later uses.
  Values Operands;
  if (Read && Read->Read->Address)
    evaluate(Read->Read->Address, P, Counters);
  for (const Expr *Operand : ArrayRef(E->Operands).take_front(Read ? 0 : E->Operands.size()))
    Operands.push_back(evaluate(Operand, P, Counters));
  Value *Condition = E->Guard && E->Guard != Assumed ? evaluate(E->Guard, P, Counters) : nullptr;
  Value *Result = B.valueIf(Condition, [&]() -> Value * {
    if (!Read)
      return B.apply(*E, Operands);
    const Access &A = *Read->Read;
    Location Where = P ? Location::of(*P, A) : Location{A.Target};
    LoadInst *Load =
        B.CreateAlignedLoad(E->Type, addressOf(A, P, Counters), Cells.alignmentOf(Where, A));
    Cells.annotate(Load, Where, &A);
    return Load;
  });
  if (auto *Reordered = dyn_cast<Instruction>(Result);
      Reordered && P && E == P->Source->Reduction && E->Type->isIntegerTy())
    Reordered->dropPoisonGeneratingFlags();
  return Computed[E] = Result;
}

void LoopEmitter::emitStatement(const Piece &P, ArrayRef<Value *> Counters) {
  const Statement &S = *P.Source;
  B.locate(S.Where);
  Value *Condition = S.Predicate ? evaluate(S.Predicate, &P, Counters) : nullptr;
  Assumed = S.Predicate;
  B.ifThen(Condition, [&] {
    Location Where = Location::of(P, *S.Write);
    Value *Stored = evaluate(S.Value, &P, Counters);
    Value *Address = addressOf(*S.Write, &P, Counters);
    Cells.annotate(B.CreateAlignedStore(Stored, Address, Cells.alignmentOf(Where, *S.Write)), Where,
                   S.Write);
  });
  Assumed = nullptr;
  Computed.clear();
}

void LoopEmitter::emitNode(const isl::ast_node &Node, Pieces Text, bool IsFinal) {
  isl_ast_node *Raw = Node.get();
  auto Visit = [&](isl_ast_node *Child) { emitNode(isl::manage(Child), Text, IsFinal); };
  auto Evaluate = [&](isl_ast_expr *E) { return B.evaluate(isl::manage(E)); };
  switch (isl_ast_node_get_type(Raw)) {
  case isl_ast_node_block: {
    isl::ast_node_list Children = isl::manage(isl_ast_node_block_get_children(Raw));
    for (int I = 0; I < isl_ast_node_list_size(Children.get()); ++I)
      Visit(isl_ast_node_list_get_at(Children.get(), I));
    return;
  }
  case isl_ast_node_if: {
    auto Else = [&] { Visit(isl_ast_node_if_get_else_node(Raw)); };
    return B.ifThen(
        B.CreateIsNotNull(Evaluate(isl_ast_node_if_get_cond(Raw))),
        [&] { Visit(isl_ast_node_if_get_then_node(Raw)); },
        isl_ast_node_if_has_else_node(Raw) == isl_bool_true ? Emit(Else) : Emit());
  }
  case isl_ast_node_for: {
    isl::ast_expr Iterator = isl::manage(isl_ast_node_for_get_iterator(Raw)),
                  Test = isl::manage(isl_ast_node_for_get_cond(Raw));
    isl::id Name = isl::manage(isl_ast_expr_id_get_id(Iterator.get()));
    isl_ast_expr_op_type Comparison = isl_ast_expr_op_get_type(Test.get());
    auto *Step = dyn_cast<ConstantInt>(Evaluate(isl_ast_node_for_get_inc(Raw)));
    if (!Step || (Comparison != isl_ast_expr_op_le && Comparison != isl_ast_expr_op_lt))
      break;
    Range R{Evaluate(isl_ast_node_for_get_init(Raw)), nullptr};
    R.Most = B.add(Evaluate(isl_ast_expr_op_get_arg(Test.get(), 1)),
                   B.index(Comparison == isl_ast_expr_op_lt ? -1 : 0));
    B.forEach(R, Step->getSExtValue(), IsFinal, [&](Value *Current) {
      B.Iterators[Name.get()] = Current;
      Visit(isl_ast_node_for_get_body(Raw));
      B.Iterators.erase(Name.get());
    });
    return;
  }
  case isl_ast_node_user: {
    isl::ast_expr Call = isl::manage(isl_ast_node_user_get_expr(Raw));
    isl::ast_expr Callee = isl::manage(isl_ast_expr_op_get_arg(Call.get(), 0));
    isl::id Name = isl::manage(isl_ast_expr_id_get_id(Callee.get()));
    Values Counters;
    for (int I = 1; I < isl_ast_expr_op_get_n_arg(Call.get()); ++I)
      Counters.push_back(Evaluate(isl_ast_expr_op_get_arg(Call.get(), I)));
    if (N.Isl.hasFailed())
      break;
    return emitStatement(Text[symbolOf(Name)], Counters);
  }
  default:
    break;
  }
  B.HasFailed = true;
}

void LoopEmitter::emitPlain(Pieces Text, unsigned Depth, const isl::set &Known, bool IsFinal) {
  emitNode(generateLoops(N, Text, Depth, Known), Text, IsFinal);
}

} // namespace weft
