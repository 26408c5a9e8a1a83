#include "AnalysisPasses.h"
#include "weft/Analysis/SubscriptSurvey.h"
#include "weft/Cost/Recurrences.h"
#include "weft/Report/Printers.h"

using namespace llvm;

namespace weft {
namespace {

enum class Topic : uint8_t { Dependences, Subscripts, Recurrences };

/// A function pass, so that it can follow `mem2reg`. Like LLVM's printers, it writes to stderr.
class AnalysisPrinter : public PassInfoMixin<AnalysisPrinter> {
public:
  AnalysisPrinter(Topic About, PrintOptions Opts) : About(About), Opts(Opts) {}
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses);
  static bool isRequired() { return true; }

private:
  void survey(raw_ostream &OS, Function &F, FunctionAnalysisManager &Analyses);

  Topic About;
  PrintOptions Opts;
  SubscriptSurvey Survey;
  /// The functions that the survey has still to see.
  size_t Unseen = 0;
};

} // namespace

/// The survey is of the module, so it appears after the last function.
void AnalysisPrinter::survey(raw_ostream &OS, Function &F, FunctionAnalysisManager &Analyses) {
  if (Unseen == 0)
    Unseen = count_if(*F.getParent(), [](const Function &G) { return !G.isDeclaration(); });
  Survey.add(F, Analyses);
  if (--Unseen == 0)
    printSurvey(OS, *F.getParent(), std::exchange(Survey, {}), Opts.Form);
}

PreservedAnalyses AnalysisPrinter::run(Function &F, FunctionAnalysisManager &Analyses) {
  buffer_ostream OS(errs());
  NestInfo &Info = Analyses.getResult<NestAnalysis>(F);
  if (About == Topic::Dependences) {
    printDependences(OS, F, Info.reports(Opts.Tests), Opts);
  } else if (About == Topic::Subscripts) {
    survey(OS, F, Analyses);
  } else {
    Machine Core = Machine::describe(F, Analyses.getResult<TargetIRAnalysis>(F),
                                     Info.facts().Library, Options::fromCommandLine());
    printRecurrences(OS, F, findRecurrences(F, Info, Core), Opts.Form);
  }
  return PreservedAnalyses::all();
}

static bool parseParameter(StringRef Word, Topic About, PrintOptions &Opts) {
  if (Word == "json") {
    Opts.Form = Format::Json;
    return true;
  }
  if (About != Topic::Dependences)
    return false;
  for (DependenceTest Test : {DependenceTest::Gcd, DependenceTest::Banerjee, DependenceTest::Isl})
    if (Word == std::string("stop=") + nameOf(Test)) {
      Opts.Tests.LastTest = Test;
      return Opts.ListsIndependent = true;
    }
  if (Word == "dot")
    Opts.Form = Format::Graphviz;
  else if (Word == "input")
    Opts.Tests.WithInput = true;
  else if (Word == "cleared")
    Opts.ListsIndependent = true;
  else
    return false;
  return true;
}

/// Takes both `print<weft-deps;json>` and, as LLVM's own printers do, `print<weft-deps><json>`.
static std::optional<AnalysisPrinter> parsePrinter(StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, "<;>");
  const auto Names = std::array<StringRef, 3>{"weft-deps", "weft-subscripts", "weft-recurrences"};
  if (!Text.starts_with("print<") || !Text.ends_with(">") || Words.size() < 2 ||
      !is_contained(Names, Words[1]))
    return std::nullopt;
  auto About = Topic(find(Names, Words[1]) - Names.begin());
  PrintOptions Opts;
  for (StringRef Word : drop_begin(Words, 2))
    // The callback can only say "not mine", which would hide what is wrong with the parameters.
    if (!parseParameter(Word, About, Opts))
      ExitOnError("error: ")(createStringError(
          "print<" + Words[1] + "> has no parameter '" + Word + "'; it takes json" +
          (About == Topic::Dependences ? ", dot, input, cleared and stop=gcd|banerjee|isl" : "")));
  return AnalysisPrinter(About, Opts);
}

void registerAnalysisPasses(PassBuilder &Builder) {
  Builder.registerAnalysisRegistrationCallback([](FunctionAnalysisManager &Analyses) {
    Analyses.registerPass([] { return NestAnalysis(); });
  });
  Builder.registerPipelineParsingCallback(
      [](StringRef Text, FunctionPassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
        std::optional<AnalysisPrinter> Printer = parsePrinter(Text);
        if (Printer)
          Passes.addPass(std::move(*Printer));
        return Printer.has_value();
      });
  Builder.registerPipelineParsingCallback(
      [](StringRef Text, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
        std::optional<AnalysisPrinter> Printer = parsePrinter(Text);
        if (Printer)
          Passes.addPass(createModuleToFunctionPassAdaptor(std::move(*Printer)));
        return Printer.has_value();
      });
}

} // namespace weft
