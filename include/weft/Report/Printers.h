// What `print<weft-deps>`, `print<weft-subscripts>` and `print<weft-recurrences>` write.
// docs/analysis.md describes each form.
#ifndef WEFT_REPORT_PRINTERS_H
#define WEFT_REPORT_PRINTERS_H

#include "weft/Analysis/NestReport.h"
#include "llvm/Support/JSON.h"

namespace weft {

enum class Format : uint8_t { Text, Json, Graphviz };

struct PrintOptions {
  Format Form = Format::Text;
  DependenceOptions Tests;
  /// The text also lists the pairs that were proved independent.
  bool ListsIndependent = false;
};

void printDependences(llvm::raw_ostream &OS, const llvm::Function &F,
                      llvm::ArrayRef<NestReport> Reports, const PrintOptions &Opts);

struct SubscriptSurvey;
void printSurvey(llvm::raw_ostream &OS, const llvm::Module &M, const SubscriptSurvey &Survey,
                 Format Form);

struct LoopRecurrence;
void printRecurrences(llvm::raw_ostream &OS, const llvm::Function &F,
                      llvm::ArrayRef<LoopRecurrence> Loops, Format Form);

/// "parallel with reduction(+: s), if 'a' and 'b' do not overlap"
std::string describe(const NestReport &Report, const LoopVerdict &Verdict);

/// Names come from source files, and may not be the UTF-8 that JSON needs.
llvm::json::Value jsonText(llvm::StringRef Text);
/// An object with "line" and "column", which are null without line tables.
llvm::json::Object jsonAt(const llvm::DebugLoc &Where,
                          std::initializer_list<llvm::json::Object::KV> Others);

} // namespace weft

#endif
