#include "Directives.h"
#include "weft/CodeGen/Emit.h"
#include "weft/Support/SourceNames.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace weft {
namespace {

/// Reads the plan with the command line, so that a fault in it is reported once and always.
struct PlanParser : cl::parser<std::string> {
  using cl::parser<std::string>::parser;
  bool parse(cl::Option &Option, StringRef, StringRef Text, std::string &Value) {
    Expected<std::vector<Step>> Parsed = parseSteps(Value = Text.str());
    if (!Parsed)
      return Option.error(toString(Parsed.takeError()));
    Steps = std::move(*Parsed);
    return false;
  }

  std::vector<Step> Steps;
};

cl::opt<std::string, false, PlanParser>
    PlanOption("weft-plan", cl::value_desc("steps"),
               cl::desc("The plan for each function that has no annotation"));

} // namespace

constexpr StringLiteral MarkName = "weft.plan", OffName = "weft.off";

static Expected<Annotation> findAnnotation(const Function &F) {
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

/// A loop or an array that \p Steps call by its name in the source, or nothing.
static std::string findSourceName(ArrayRef<Step> Steps) {
  static const Regex Number("^(L[0-9]+t*|A[0-9]+|S[0-9]+[a-z]*)$", Regex::IgnoreCase);
  for (const Step &S : Steps)
    for (const std::string &Name : concat<const std::string>(S.Loops, ArrayRef(S.Other)))
      if (!Name.empty() && !Number.match(Name))
        return Name;
  return "";
}

Annotation readAnnotation(const Function &F) {
  auto Diagnose = [&](const Twine &Message, DiagnosticSeverity Severity) {
    F.getContext().diagnose(DiagnosticInfoUnsupported(F, Message, F.getSubprogram(), Severity));
  };
  Expected<Annotation> Found = findAnnotation(F);
  if (!Found) {
    Diagnose("bad weft annotation: " + toString(Found.takeError()), DS_Error);
    return {true, {}};
  }
  if (Found->Steps.empty())
    Found->Steps = PlanOption.getParser().Steps;
  // Asking for remarks turns line tables on, so without this the step would fail only unseen.
  if (std::string Name = findSourceName(Found->Steps);
      !Name.empty() && !F.getSubprogram() && F.getContext().shouldDiscardValueNames())
    Diagnose("weft cannot find '" + Name +
                 "' without line tables; add -gline-tables-only, or write L0, L1, ... for loops "
                 "and A0, A1, ... for arrays",
             DS_Warning);
  erase_if(Found->Steps,
           [&](const Step &S) { return !S.Function.empty() && !isFunctionCalled(F, S.Function); });
  return std::move(*Found);
}

/// Replaces the property of \p L that \p Fields begins with.
static void setProperty(Loop &L, ArrayRef<std::string> Fields) {
  LLVMContext &C = L.getHeader()->getContext();
  auto Texts = map_to_vector(
      Fields, [&](const std::string &X) -> Metadata * { return MDString::get(C, X); });
  L.setLoopID(
      makePostTransformationMetadata(C, L.getLoopID(), {Fields.front()}, {MDNode::get(C, Texts)}));
}

bool markLoopsOff(Function &F, FunctionAnalysisManager &Analyses) {
  if (!expectedToOptional(findAnnotation(F)).value_or(Annotation()).IsOff)
    return false;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    setProperty(*L, OffName.str());
  return true;
}

/// `-O1` and `-fno-unroll-loops` forbid unrolling on every loop that clang writes, just as a
/// pragma does on one. So it shows a pragma only where another loop of the function lacks it.
static bool unrollsByDefault(const Function &F) {
  return any_of(F, [](const BasicBlock &Block) {
    MDNode *Id = Block.getTerminator()->getMetadata(LLVMContext::MD_loop);
    return findOptionMDForLoopID(Id, "llvm.loop.mustprogress") &&
           !findOptionMDForLoopID(Id, "llvm.loop.unroll.disable");
  });
}

static bool hasPragma(const Loop &L) {
  const MDNode *Id = L.getLoopID();
  return Id && any_of(drop_begin(Id->operands()), [&](const MDOperand &Operand) {
           const auto *Property = dyn_cast_or_null<MDNode>(Operand);
           const auto *Name = Property && Property->getNumOperands()
                                  ? dyn_cast_or_null<MDString>(Property->getOperand(0))
                                  : nullptr;
           StringRef Key = Name ? Name->getString() : "";
           // LLVM's own passes leave the last two.
           if (!Key.consume_front("llvm.loop.") || Key.contains("followup") ||
               Key == "unroll.runtime.disable")
             return false;
           if (Key == "unroll.disable")
             return unrollsByDefault(*L.getHeader()->getParent());
           return is_contained(
               {"vectorize", "interleave", "unroll", "unroll_and_jam", "distribute", "pipeline"},
               Key.split('.').first);
         });
}

MaybeRefusal checkPermission(const Loop &L, const Annotation &Wishes, bool IsRequested) {
  const Function &F = *L.getHeader()->getParent();
  if (Wishes.IsOff || findOptionMDForLoop(&L, OffName))
    return Refusal{"Disabled", "its function is annotated 'weft: off'"};
  if (F.hasOptNone())
    return Refusal{"Disabled", "its function is marked optnone"};
  if (F.hasOptSize() && !IsRequested)
    return Refusal{"Disabled", "its function is optimized for size; use -O2 or -O3, or give the "
                               "function a plan in an annotation"};
  if (F.hasFnAttribute(Attribute::StrictFP))
    return Refusal{"Disabled", "its function may read the floating-point environment"};
  if (F.isPresplitCoroutine() || F.hasFnAttribute(Attribute::Naked))
    return Refusal{"Disabled", "its function is a coroutine, or naked"};
  for (const Loop *Inner : L.getLoopsInPreorder())
    if (hasPragma(*Inner) || findOptionMDForLoop(Inner, OffName))
      return Refusal{"Pragma",
                     "a pragma or an annotation sets how one of its loops is compiled; remove it "
                     "to let Weft choose",
                     loopLocation(*Inner)};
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

void setFinalMark(Loop &L) { setProperty(L, MarkName.str()); }

void setMark(ArrayRef<Loop *> Loops, ArrayRef<Step> Steps, const Function &Generated) {
  setProperty(*Loops.front(), {MarkName.str(), toText(Steps), Generated.getName().str(),
                               std::to_string(Loops.size())});
  for (Loop *Later : Loops.drop_front())
    setFinalMark(*Later);
}

void clearMark(Loop &L) {
  L.setLoopID(
      makePostTransformationMetadata(L.getHeader()->getContext(), L.getLoopID(), {MarkName}, {}));
}

void withdrawVersion(Function &Generated, FunctionAnalysisManager &Analyses) {
  for (Function *Part : partsOf(Generated))
    Analyses.clear(*Part, Part->getName());
  withdraw(Generated);
}

} // namespace weft
