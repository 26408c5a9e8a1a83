#include "Builder.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft {

/// Past every counter, and far from overflow.
constexpr int64_t Unbounded = int64_t(1) << 60;

Builder::Builder(const Nest &N, Function &F) : IRBuilder<>(F.getContext()), N(N), F(&F) {
  SetInsertPoint(newBlock("weft.entry"));
}

void Builder::computeInvariantsAtEntry() {
  BasicBlock *Rest = newBlock("weft.guard");
  EntryEnd = CreateBr(Rest);
  SetInsertPoint(Rest);
}

void Builder::fill(Function &Part, Emit Body) {
  InsertPointGuard Restore(*this);
  Function *Outer = std::exchange(F, &Part);
  InlinedAt.clear();
  SetInsertPoint(newBlock("weft.entry"));
  locate(N.Where.location());
  Body();
  InlinedAt.clear();
  F = Outer;
}

bool Builder::isAvailable(const Expr *Root) const {
  bool Available = true;
  forEachNode(Root, [&](const Expr &E) {
    if (E.Kind == Expr::Hoisted)
      Available &= Hoisted.contains(&E);
    else
      Available &=
          !E.Formula.mentions([&](SymbolId Id) { return !isAvailable(N.Symbols[Id].Value); });
  });
  return Available;
}

Value *Builder::invariant(const Expr *E) {
  if (E->Kind == Expr::External)
    return E->Source;
  if (Value *Known = E->Kind == Expr::Hoisted ? Hoisted.lookup(E) : Invariants.lookup(E))
    return Known;
  if (E->Kind == Expr::Hoisted) {
    HasFailed = true;
    return PoisonValue::get(E->Type);
  }
  Values Operands;
  for (const Expr *Operand : E->Operands)
    Operands.push_back(invariant(Operand));
  InsertPointGuard Restore(*this);
  if (EntryEnd)
    SetInsertPoint(EntryEnd);
  Value *Result = E->Kind == Expr::Index ? evaluate(E->Formula, {}, E->Type) : apply(*E, Operands);
  return Invariants[E] = Result;
}

Value *Builder::apply(const Expr &E, ArrayRef<Value *> Operands) {
  if (E.Kind == Expr::Select) {
    Value *Result = CreateSelect(Operands[0], Operands[1], Operands[2]);
    if (auto *New = dyn_cast<SelectInst>(Result); New && E.Source)
      New->copyIRFlags(E.Source);
    return Result;
  }
  Instruction *New = E.instruction().clone();
  New->dropUBImplyingAttrsAndMetadata();
  New->setDebugLoc({});
  for (auto [Index, Operand] : enumerate(Operands)) {
    New->setOperand(Index, Operand);
    if (auto *Vector = dyn_cast<VectorType>(Operand->getType()))
      New->mutateType(VectorType::get(E.Type, Vector->getElementCount()));
  }
  if (auto *Call = dyn_cast<CallInst>(New))
    Call->setTailCallKind(CallInst::TCK_None);
  return Insert(New);
}

Value *Builder::combine(const Fold &Kind, Value *Old, Value *New) {

  if (Kind.isComparison())
    return CreateSelect(CreateFCmp(Kind.Comparison, New, Old), New, Old);
  return Kind.Opcode ? CreateBinOp(Instruction::BinaryOps(Kind.Opcode), Old, New)
                     : CreateBinaryIntrinsic(Kind.Intrinsic, Old, New);
}

Value *Builder::symbol(SymbolId Id) {
  if (Value *Known = Symbols.lookup(Id))
    return Known;
  if (Id >= N.Symbols.size() || !N.Symbols[Id].Value) {
    HasFailed = true;
    return index(0);
  }
  const Symbol &S = N.Symbols[Id];
  Value *V = invariant(S.Value);
  InsertPointGuard Restore(*this);
  if (EntryEnd)
    SetInsertPoint(EntryEnd);
  // The original may never branch on a value that is poison; the guard does.
  if (!isa<Constant>(V) || isa<UndefValue>(V))
    V = CreateFreeze(V);
  if (S.Kind == Symbol::Parameter)
    V = floorDivide(CreateSExt(V, getInt64Ty()), S.Divisor);
  return Symbols[Id] = V;
}

Value *Builder::splat(Value *V, unsigned Lanes) {
  return Lanes == 1 || V->getType()->isVectorTy() ? V : CreateVectorSplat(Lanes, V);
}

static unsigned lanesOf(const Value *A, const Value *B) {
  auto *Vector = dyn_cast<FixedVectorType>((A->getType()->isVectorTy() ? A : B)->getType());
  return Vector ? Vector->getNumElements() : 1;
}

Value *Builder::add(Value *A, Value *B) {
  unsigned Lanes = lanesOf(A, B);
  if (Lanes == 1 && (match(A, m_Zero()) || match(B, m_Zero())))
    return match(A, m_Zero()) ? B : A;
  Value *First = splat(A, Lanes);
  return CreateAdd(First, splat(B, Lanes));
}

Value *Builder::scale(Value *A, Value *B) {
  unsigned Lanes = lanesOf(A, B);
  if (Lanes == 1 && (match(A, m_One()) || match(B, m_Zero())))
    return B;
  if (Lanes == 1 && (match(B, m_One()) || match(A, m_Zero())))
    return A;
  Value *First = splat(A, Lanes);
  return CreateMul(First, splat(B, Lanes));
}

Value *Builder::min(Value *A, Value *B) {
  return A == index(Unbounded) ? B : CreateBinaryIntrinsic(Intrinsic::smin, A, B);
}

Value *Builder::max(Value *A, Value *B) {
  return A == index(-Unbounded) ? B : CreateBinaryIntrinsic(Intrinsic::smax, A, B);
}

Value *Builder::floorDivide(Value *A, int64_t Divisor) {
  if (isPowerOf2_64(Divisor))
    return Divisor == 1 ? A : CreateAShr(A, Log2_64(Divisor));
  // For a negative x, floor(x / d) is ~(~x / d).
  Value *Sign = CreateAShr(A, 63);
  return CreateXor(CreateUDiv(CreateXor(A, Sign), index(Divisor)), Sign);
}

Value *Builder::offset(Value *Pointer, Value *Bytes) {
  return Bytes == index(0) ? Pointer : CreateGEP(getInt8Ty(), Pointer, Bytes);
}

Value *Builder::evaluate(const Poly &P, ArrayRef<Value *> Counters, Type *Type) {
  llvm::Type *Integer = Type && Type->isIntegerTy() ? Type : getInt64Ty();
  Value *Sum = ConstantInt::get(Integer, 0), *Base = nullptr;
  for (const auto &[Factors, Coefficient] : reverse(P.terms())) {
    Value *Product = CreateTrunc(index(Coefficient), Integer);
    for (SymbolId Id : reverse(Factors)) {
      Value *Factor = Id < Counters.size() ? Counters[Id] : symbol(Id);
      if (Factor->getType()->isPointerTy() && Type && Type->isPointerTy() && !Base &&
          Coefficient == 1 && Factors.size() == 1) {
        Base = Factor;
        Product = index(0);
        break;
      }
      if (Factor->getType()->isPointerTy())
        Factor = CreatePtrToInt(Factor, getInt64Ty());
      Product = scale(Product, CreateTrunc(Factor, Factor->getType()->getWithNewType(Integer)));
    }
    Sum = add(Sum, Product);
  }
  if (!Type || !Type->isPointerTy())
    return Sum;
  return Base ? offset(Base, Sum) : CreateIntToPtr(Sum, Sum->getType()->getWithNewType(Type));
}

Value *Builder::evaluate(const isl::ast_expr &E) {
  isl_ast_expr *Raw = E.get();
  if (isl_ast_expr_get_type(Raw) == isl_ast_expr_int)
    return index(isl::manage(isl_ast_expr_int_get_val(Raw)).get_num_si());
  if (isl_ast_expr_get_type(Raw) == isl_ast_expr_id) {
    isl::id Name = isl::manage(isl_ast_expr_id_get_id(Raw));
    Value *Iterator = Iterators.lookup(Name.get());
    return Iterator ? Iterator : symbol(symbolOf(Name));
  }
  // Truth values are 0 or 1, and no operation can trap, so all operands are evaluated.
  Values X;
  for (int I = 0; I < isl_ast_expr_op_get_n_arg(Raw); ++I)
    X.push_back(evaluate(isl::manage(isl_ast_expr_op_get_arg(Raw, I))));
  auto Compare = [&](CmpInst::Predicate Predicate) {
    return CreateZExt(CreateICmp(Predicate, X[0], X[1]), getInt64Ty());
  };
  auto Fold = [&](Value *(Builder::*Pick)(Value *, Value *)) {
    return std::accumulate(X.begin() + 1, X.end(), X[0], std::bind_front(Pick, this));
  };
  switch (isl_ast_expr_op_get_type(Raw)) {
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then:
    return CreateAnd(X[0], X[1]);
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else:
    return CreateOr(X[0], X[1]);
  case isl_ast_expr_op_max:
    return Fold(&Builder::max);
  case isl_ast_expr_op_min:
    return Fold(&Builder::min);
  case isl_ast_expr_op_minus:
    return CreateNeg(X[0]);
  case isl_ast_expr_op_add:
    return CreateNSWAdd(X[0], X[1]);
  case isl_ast_expr_op_sub:
    return CreateNSWSub(X[0], X[1]);
  case isl_ast_expr_op_mul:
    return CreateNSWMul(X[0], X[1]);
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_fdiv_q:
  case isl_ast_expr_op_pdiv_q:
    if (auto *Divisor = dyn_cast<ConstantInt>(X[1]); Divisor && Divisor->getSExtValue() > 0)
      return floorDivide(X[0], Divisor->getSExtValue());
    break;
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r:
    return CreateSRem(X[0], X[1]);
  case isl_ast_expr_op_cond:
  case isl_ast_expr_op_select:
    return CreateSelect(CreateIsNotNull(X[0]), X[1], X[2]);
  case isl_ast_expr_op_eq:
    return Compare(CmpInst::ICMP_EQ);
  case isl_ast_expr_op_le:
    return Compare(CmpInst::ICMP_SLE);
  case isl_ast_expr_op_lt:
    return Compare(CmpInst::ICMP_SLT);
  case isl_ast_expr_op_ge:
    return Compare(CmpInst::ICMP_SGE);
  case isl_ast_expr_op_gt:
    return Compare(CmpInst::ICMP_SGT);
  default:
    break;
  }
  HasFailed = true;
  return index(0);
}

Value *Builder::holds(const isl::set &Parameters) {
  if (isl_set_plain_is_universe(Parameters.get()) == isl_bool_true)
    return getTrue();
  isl::ast_build Build = isl::ast_build::from_context(isl::set::universe(Parameters.get_space()));
  return CreateIsNotNull(
      evaluate(isl::manage(isl_ast_build_expr_from_set(Build.get(), Parameters.copy()))));
}

void Builder::narrow(Range &R, int64_t Factor, Value *Rest) {
  Value *Bound = floorDivide(Rest, std::abs(Factor));
  if (Factor > 0)
    R.Least = R.Least ? max(R.Least, CreateNeg(Bound)) : CreateNeg(Bound);
  else
    R.Most = R.Most ? min(R.Most, Bound) : Bound;
}

Range Builder::rangeOf(const isl::set &Line) {
  Range Hull{index(Unbounded), index(-Unbounded)};
  std::vector<Constraints> Parts = convexParts(Line.remove_divs().coalesce());
  for (const Constraints &Part : Parts) {
    Range R{};
    Value *Exists = getTrue();
    for (const Poly &Bound : Part) {
      Value *Rest = evaluate(Bound.substitute(0, 0));
      if (int64_t Factor = Bound.coefficientOf(0).constantTerm())
        narrow(R, Factor, Rest);
      else
        Exists = CreateAnd(CreateIsNotNeg(Rest), Exists);
    }
    if (!R.Least || !R.Most) {
      HasFailed = true;
      break;
    }
    if (Parts.size() > 1)
      Exists = CreateAnd(CreateICmpSLE(R.Least, R.Most), Exists);
    bool IsSure = Exists == getTrue();
    Hull.Least = min(Hull.Least, IsSure || Parts.size() == 1
                                     ? R.Least
                                     : CreateSelect(Exists, R.Least, index(Unbounded)));
    Hull.Most = max(Hull.Most, IsSure ? R.Most : CreateSelect(Exists, R.Most, index(-Unbounded)));
  }
  return Hull;
}

// The gaps go first: isl can take minutes, within its quota, to write them as divisions.
Range Builder::rangeOf(const isl::set &Line, const isl::set &Known) {
  return rangeOf(Line.remove_divs().gist_params(Known.remove_divs()));
}

Value *Builder::leastOf(const isl::set &Line) {
  if (isl_set_involves_locals(Line.get()) != isl_bool_true || isEmpty(Line))
    return rangeOf(Line).Least;
  isl::pw_aff Least = isl::manage(isl_set_dim_min(Line.copy(), 0));
  isl::ast_build Build = isl::ast_build::from_context(Least.domain());
  return evaluate(isl::manage(isl_ast_build_expr_from_pw_aff(Build.get(), Least.release())));
}

Value *Builder::extentOf(const Statement &S, unsigned D) {
  if (S.Extents[D])
    return index(S.Extents[D]);
  Range R = rangeOf(valuesOf(S.Domain, Poly::symbol(D)), S.Domain.params());
  return countOf(R);
}

Value *Builder::errnoAddress() {
  Triple Target(F->getParent()->getTargetTriple());
  HasFailed |= !Target.isOSLinux() || Target.isAndroid();
  return CreateCall(F->getParent()->getOrInsertFunction("__errno_location", getPtrTy()));
}

// The accesses are volatile because LLVM takes malloc to leave errno alone, and would drop them.
Value *Builder::keepingErrno(function_ref<Value *()> Calls) {
  Value *Errno = errnoAddress(), *Saved = CreateLoad(getInt32Ty(), Errno, /*isVolatile=*/true);
  Value *Result = Calls();
  CreateStore(Saved, Errno, /*isVolatile=*/true);
  return Result;
}

AllocaInst *Builder::stackSlot(Type *Type) {
  IRBuilder<> Entry(&F->getEntryBlock(), F->getEntryBlock().begin());
  return Entry.CreateAlloca(Type, N.layout().getAllocaAddrSpace());
}

BasicBlock *Builder::newBlock(const Twine &Name) {
  return BasicBlock::Create(getContext(), Name, F);
}

void Builder::ifThen(Value *Condition, Emit Then, Emit Else) {
  if (!Condition || Condition == getTrue())
    return Then();
  BasicBlock *Yes = newBlock("weft.then"), *No = Else ? newBlock("weft.else") : nullptr;
  BasicBlock *Join = newBlock("weft.join");
  CreateCondBr(Condition, Yes, No ? No : Join);
  for (auto [Block, Body] : {std::pair(Yes, Then), std::pair(No, Else)})
    if (Block) {
      SetInsertPoint(Block);
      Body();
      CreateBr(Join);
    }
  Join->moveAfter(GetInsertBlock());
  SetInsertPoint(Join);
}

Value *Builder::valueIf(Value *Condition, function_ref<Value *()> Then) {
  if (!Condition || Condition == getTrue())
    return Then();
  BasicBlock *Before = GetInsertBlock(), *Inside = nullptr;
  Value *Result = nullptr;
  ifThen(Condition, [&] {
    Result = Then();
    Inside = GetInsertBlock();
  });
  PHINode *Phi = CreatePHI(Result->getType(), 2);
  Phi->addIncoming(Result, Inside);
  Phi->addIncoming(Constant::getNullValue(Result->getType()), Before);
  return Phi;
}

void Builder::forEach(Range R, int64_t Step, bool IsFinal, function_ref<void(Value *)> Body) {
  ifThen(CreateICmpSLE(R.Least, R.Most), [&] { repeat(R, Step, IsFinal, Body); });
}

void Builder::repeat(Range R, int64_t Step, bool IsFinal, function_ref<void(Value *)> Body) {
  BasicBlock *Before = GetInsertBlock(), *Header = newBlock("weft.loop");
  CreateBr(Header);
  SetInsertPoint(Header);
  PHINode *Counter = CreatePHI(getInt64Ty(), 2);
  Counter->addIncoming(R.Least, Before);
  Body(Counter);
  Value *Next = CreateNSWAdd(Counter, index(Step));
  Counter->addIncoming(Next, GetInsertBlock());
  BasicBlock *After = newBlock("weft.after");
  markFinal(CreateCondBr(CreateICmpSLE(Next, R.Most), Header, After), IsFinal);
  SetInsertPoint(After);
}

void Builder::markFinal(Instruction *Latch, bool IsFinal) {
  LLVMContext &C = getContext();
  SmallVector<Metadata *> Properties{nullptr,
                                     MDNode::get(C, MDString::get(C, "llvm.loop.mustprogress"))};
  if (IsFinal)
    Properties.append({MDNode::get(C, MDString::get(C, "llvm.loop.unroll.disable")),
                       MDNode::get(C, {MDString::get(C, "llvm.loop.isvectorized"),
                                       ConstantAsMetadata::get(getInt32(1))})});
  MDNode *Id = MDNode::getDistinct(C, Properties);
  Id->replaceOperandWith(0, Id);
  Latch->setMetadata(LLVMContext::MD_loop, Id);
}

void Builder::locate(const DebugLoc &Where) {
  DISubprogram *Scope = F->getSubprogram();
  if (!Scope)
    return SetCurrentDebugLocation(Where);
  DILocation *Call = DILocation::get(getContext(), Scope->getLine(), 0, Scope);
  if (!Where)
    return SetCurrentDebugLocation(Call);
  DebugLoc Chain = DebugLoc::appendInlinedAt(Where, Call, getContext(), InlinedAt);
  SetCurrentDebugLocation(
      DILocation::get(getContext(), Where.getLine(), Where.getCol(), Where.getScope(), Chain));
}

} // namespace weft
