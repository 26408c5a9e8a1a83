#include "Formulas.h"
#include "weft/Support/SourceNames.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace weft {

/// Shared subexpressions print at each use, so the text could otherwise grow exponentially.
constexpr unsigned MaxValueDepth = 9;

Poly Formulas::named(std::string Text) {
  auto Known = find(Extra, Text);
  if (Known == Extra.end())
    Known = Extra.insert(Known, std::move(Text));
  return Poly::symbol(N.Symbols.size() + (Known - Extra.begin()));
}

static std::string invariantText(const Expr &E, const std::string &Otherwise) {
  if (const auto *Integer = dyn_cast_or_null<ConstantInt>(E.Source))
    return toString(Integer->getValue(), 10, /*Signed=*/Integer->getBitWidth() > 1);
  if (const auto *Real = dyn_cast_or_null<ConstantFP>(E.Source)) {
    SmallString<16> Text;
    Real->getValueAPF().toString(Text, /*FormatPrecision=*/6);
    return Text.str().str();
  }
  std::string Name = E.Source ? findValueName(*E.Source) : "";
  return Name.empty() ? Otherwise : Name;
}

std::string Formulas::symbolText(SymbolId Id) const {
  if (Id >= N.Symbols.size())
    return Extra[Id - N.Symbols.size()];
  const Symbol &S = N.Symbols[Id];
  std::string Number = "p" + utostr(Id - MaxDepth);
  std::string Name = S.Value && S.Divisor == 1 ? invariantText(*S.Value, Number) : Number;
  // A size that was read from an array's descriptor is not that array.
  bool IsTaken = any_of(N.Arrays, [&](const Array &A) {
    return !A.IsVariable && A.rank() > 0 && nameOf(N, A) == Name;
  });
  return IsTaken ? Name + "." + Number : Name;
}

std::string Formulas::text(const Poly &P) const {
  // What is added comes before what is subtracted, and loops before sizes: `i + n - j - 1`.
  auto Terms = to_vector(P.terms());
  auto Rank = [&](const Poly::Term &T) {
    return std::tuple(T.first.empty(), T.second < 0,
                      T.first.empty() || T.first.back() < N.Symbols.size(), T.first);
  };
  sort(Terms, [&](const Poly::Term &A, const Poly::Term &B) { return Rank(A) < Rank(B); });
  std::string Text;
  for (const auto &[Symbols, Factor] : Terms) {
    auto Factors = map_to_vector(Symbols, [&](SymbolId Id) { return symbolText(Id); });
    if (Symbols.empty() || (Factor != 1 && Factor != -1))
      Factors.insert(Factors.begin(), StringRef(itostr(Factor)).ltrim('-').str());
    Text += Text.empty() ? (Factor < 0 ? "-" : "") : (Factor < 0 ? " - " : " + ");
    Text += join(Factors, "*");
  }
  return Text.empty() ? "0" : Text;
}

static SmallVector<isl::ast_expr> argumentsOf(const isl::ast_expr &E) {
  SmallVector<isl::ast_expr> Arguments;
  if (isl_ast_expr_get_type(E.get()) == isl_ast_expr_op)
    for (int I = 0; I < isl_ast_expr_op_get_n_arg(E.get()); ++I)
      Arguments.push_back(isl::manage(isl_ast_expr_op_get_arg(E.get(), I)));
  return Arguments;
}

Poly Formulas::read(const isl::ast_expr &E) {
  if (isl_ast_expr_get_type(E.get()) == isl_ast_expr_int)
    return isl::manage(isl_ast_expr_int_get_val(E.get())).get_num_si();
  if (isl_ast_expr_get_type(E.get()) == isl_ast_expr_id) {
    isl::id Name = isl::manage(isl_ast_expr_id_get_id(E.get()));
    auto Iterator = Iterators.find(Name.get());
    return Iterator == Iterators.end() ? Poly::symbol(symbolOf(Name)) : Iterator->second;
  }
  auto X = map_to_vector(argumentsOf(E), [&](const isl::ast_expr &A) { return read(A); });
  auto Joined = [&](StringRef Between) {
    return join(map_to_vector(X, [&](const Poly &P) { return text(P); }), Between);
  };
  switch (X.empty() ? isl_ast_expr_op_error : isl_ast_expr_op_get_type(E.get())) {
  case isl_ast_expr_op_minus:
    return X[0] * -1;
  case isl_ast_expr_op_add:
    return X[0] + X[1];
  case isl_ast_expr_op_sub:
    return X[0] - X[1];
  case isl_ast_expr_op_mul:
    return X[0] * X[1];
  case isl_ast_expr_op_min:
    return named("min(" + Joined(", ") + ")");
  case isl_ast_expr_op_max:
    return named("max(" + Joined(", ") + ")");
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_fdiv_q:
  case isl_ast_expr_op_pdiv_q:
    return named("floordiv(" + Joined(", ") + ")");
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r:
    return named("mod(" + Joined(", ") + ")");
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then:
    return named(Joined(" && "));
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else:
    return named("(" + Joined(" || ") + ")");
  case isl_ast_expr_op_eq:
    return named(Joined(" == "));
  case isl_ast_expr_op_le:
    return named(Joined(" <= "));
  case isl_ast_expr_op_lt:
    return named(Joined(" < "));
  case isl_ast_expr_op_ge:
    return named(Joined(" >= "));
  case isl_ast_expr_op_gt:
    return named(Joined(" > "));
  case isl_ast_expr_op_cond:
  case isl_ast_expr_op_select:
    return named("(" + text(X[0]) + " ? " + text(X[1]) + " : " + text(X[2]) + ")");
  default:
    return named("?");
  }
}

Poly Formulas::readNegated(const isl::ast_expr &E) {
  SmallVector<isl::ast_expr> Arguments = argumentsOf(E);
  auto Kind = Arguments.empty() ? isl_ast_expr_op_error : isl_ast_expr_op_get_type(E.get());
  if (Kind != isl_ast_expr_op_min && Kind != isl_ast_expr_op_max)
    return read(E) * -1;
  auto Texts = map_to_vector(Arguments, [&](const auto &A) { return text(readNegated(A)); });
  return named((Kind == isl_ast_expr_op_min ? "max(" : "min(") + join(Texts, ", ") + ")");
}

std::string Formulas::atCounters(Poly P) const {
  for (auto [Depth, Value] : enumerate(Counters))
    P = P.substitute(Depth, Value);
  return text(P);
}

std::string Formulas::cell(const Access &A, const Copy *Buffer) {
  std::string Text = nameOf(N, *A.Target) + (Buffer ? "_copy" : "");
  if (!A.isAffine())
    return Text + "[?]";
  for (unsigned D = 0; D < A.Subscripts.size() && !A.Target->IsVariable; ++D)
    Text += "[" + atCounters(A.Subscripts[Buffer ? Buffer->Order[D] : D].poly()) + "]";
  return Text;
}

/// The C operator for \p I, or nothing.
static StringRef operatorOf(const Instruction &I) {
  static const StringMap<StringRef> Operators{
      {"add", "+"}, {"sub", "-"}, {"mul", "*"},  {"div", "/"},  {"rem", "%"}, {"and", "&"},
      {"or", "|"},  {"xor", "^"}, {"shl", "<<"}, {"shr", ">>"}, {"eq", "=="}, {"ne", "!="},
      {"lt", "<"},  {"le", "<="}, {"gt", ">"},   {"ge", ">="}};
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    return Operators.lookup(CmpInst::getPredicateName(Compare->getPredicate()).take_back(2));
  return I.isBinaryOp() ? Operators.lookup(StringRef(I.getOpcodeName()).take_back(3)) : "";
}

std::string Formulas::operation(const Expr &E, bool IsOperand) {
  auto Operand = [&](unsigned I) { return value(*E.Operands[I], /*IsOperand=*/true); };
  auto Enclosed = [&](const std::string &Text) { return IsOperand ? "(" + Text + ")" : Text; };
  if (E.Kind == Expr::Select)
    return Enclosed(Operand(0) + " ? " + Operand(1) + " : " + Operand(2));
  const Instruction &I = E.instruction();
  if (isa<CastInst, FreezeInst>(I))
    return value(*E.Operands.front(), IsOperand);
  if (I.getOpcode() == Instruction::FNeg)
    return "-" + Operand(0);
  if (StringRef Sign = operatorOf(I); !Sign.empty())
    return Enclosed(Operand(0) + " " + Sign.str() + " " + Operand(1));
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
    return Enclosed(Operand(2) + " + " + Operand(0) + " * " + Operand(1));
  StringRef Name = Call ? Call->getCalledOperand()->getName() : I.getOpcodeName();
  Name.consume_front("llvm.");
  auto Arguments = map_to_vector(ArrayRef(E.Operands).take_front(Call ? Call->arg_size() : -1),
                                 [&](const Expr *X) { return value(*X); });
  return Name.split('.').first.str() + "(" + join(Arguments, ", ") + ")";
}

std::string Formulas::value(const Expr &E, bool IsOperand) {
  if (const Expr *Load = Current ? Current->readFor(&E) : E.Read ? &E : nullptr)
    return cell(*Load->Read, Current ? Current->copyOf(*Load->Read) : nullptr);
  if (E.Kind == Expr::Index)
    return IsOperand && E.Formula.terms().size() > 1 ? "(" + atCounters(E.Formula) + ")"
                                                     : atCounters(E.Formula);
  if (E.Kind != Expr::Op && E.Kind != Expr::Select)
    return invariantText(E, "v" + utostr(E.Id));
  SaveAndRestore Deeper(ValueDepth, ValueDepth + 1);
  return ValueDepth > MaxValueDepth ? "..." : operation(E, IsOperand);
}

} // namespace weft
