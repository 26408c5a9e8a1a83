#include "weft/Report/Remarks.h"
#include "Wording.h"
#include "weft/Report/Printers.h"
#include "weft/Support/SourceNames.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace weft {

/// The plan as an annotation must give it.
static std::string planText(std::vector<Step> Steps, ArrayRef<int64_t> Selector) {
  for (Step &S : Steps)
    S.Nest = Selector;
  return toText(Steps);
}

/// What the record of any nest holds. docs/reference.md describes the fields.
static json::Object recordOf(const Loop &L, ArrayRef<int64_t> Selector, const Nest *N) {
  const Function &F = *L.getHeader()->getParent();
  DebugLoc Where = loopLocation(L);
  json::Object Record{
      {"function", jsonText(functionName(F))},
      {"symbol", jsonText(F.getName())},
      {"file", jsonText(Where ? Where->getFilename() : F.getParent()->getSourceFileName())},
      {"line", Where ? Where.getLine() : 0},
      {"column", Where ? Where.getCol() : 0},
      {"nest", join(map_to_vector(Selector, itostr), ":")}};
  if (!N || N->Isl.hasFailed())
    return Record;
  json::Object Names;
  for (const NestLoop &Inner : N->Loops)
    Names["L" + utostr(Inner.Id)] = jsonText(nameOf(Inner));
  for (const Array &A : N->Arrays)
    if (!A.IsVariable)
      Names["A" + utostr(A.Id)] = jsonText(nameOf(*N, A));
  Record["names"] = std::move(Names);
  Record["before"] = jsonText(pseudoCode(*N, Plan::original(*N).Text));
  Record["space"] = iterationSpace(*N, Plan::original(*N).Text);
  return Record;
}

static void print(json::Object Record, PlanFormat Format) {
  if (Format == PlanFormat::Json) {
    errs() << formatv("{0}\n", json::Value(std::move(Record))).str();
    return;
  }
  auto Field = [&](StringRef Key) { return Record.getString(Key).value_or(""); };
  std::string Text = formatv("{0}:{1}:{2}: in {3}: {4}\n", Field("file"), Record["line"],
                             Record["column"], Field("function"), Field("remark"));
  if (const json::Object *Names = Record.getObject("names"); Names && Record.get("plan")) {
    std::vector<std::string> Pairs;
    for (const auto &[Number, Name] : *Names)
      Pairs.push_back(Number.str() + "=" + Name.getAsString()->str());
    sort(Pairs, [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
    Text += formatv("  plan: {0}\n  names: {1}\n", Field("plan"), join(Pairs, " "));
    for (StringRef Line : split(Field("after").rtrim(), '\n'))
      Text += formatv("    {0}\n", Line);
    if (Record.get("small_plan"))
      Text += formatv("  small plan: {0}\n", Field("small_plan"));
  }
  errs() << Text;
}

void Remarks::transformed(const Nest &N, ArrayRef<int64_t> Selector, const Decision &Decided) {
  const Loop &L = *N.Where.Loops.front();
  const Plan &P = Decided.Chosen;
  const std::optional<Version> &Small = Decided.Small;
  const Threshold &Worthwhile = Small ? Decided.Handover : Decided.Worthwhile;
  if (EmitsRemarks)
    Emitter.emit([&] {
      OptimizationRemark Remark(PassName, "Transformed", loopLocation(L), L.getHeader());
      Remark << summarize(N, P);
      if (Worthwhile.Iterations > 1)
        Remark << " (from " << ore::NV("MinIterations", Worthwhile.Iterations) << " iterations)";
      if (Small)
        Remark << "; for small sizes, " << summarize(N, Small->Chosen) << " (from "
               << ore::NV("SmallMinIterations", Small->Worthwhile.Iterations) << " iterations)";
      return Remark << ore::setExtraArgs() << ore::NV("Plan", planText(P.Steps, Selector))
                    << ore::NV("EstimatedGain", formatv("{0:F1}", Decided.Gain).str());
    });
  if (Format == PlanFormat::None)
    return;
  json::Object Record = recordOf(L, Selector, &N);
  Record["kind"] = "Transformed";
  Record["remark"] = jsonText(summarize(N, P));
  Record["plan"] = planText(P.Steps, Selector);
  Record["after"] = jsonText(pseudoCode(N, P.Text));
  Record["estimated_gain"] = Decided.Gain;
  Record["min_iterations"] = Worthwhile.Iterations;
  if (Small) {
    Record["small_plan"] = planText(Small->Chosen.Steps, Selector);
    Record["small_min_iterations"] = Small->Worthwhile.Iterations;
  }
  Record["space"] = iterationSpace(N, P.Text);
  print(std::move(Record), Format);
}

void Remarks::interleaved(const Loop &L, ArrayRef<int64_t> Selector, StringRef Summary) {
  std::string Plan = planText({Step{StepKind::Interleave}}, Selector);
  if (EmitsRemarks)
    Emitter.emit([&] {
      // Named, because LLVM 19's `<<` on a temporary remark is not valid C++23.
      OptimizationRemark Remark(PassName, "Transformed", loopLocation(L), L.getHeader());
      return Remark << Summary << ore::setExtraArgs() << ore::NV("Plan", Plan);
    });
  if (Format == PlanFormat::None)
    return;
  json::Object Record = recordOf(L, Selector, nullptr);
  Record["kind"] = "Transformed";
  Record["remark"] = jsonText(Summary);
  Record["plan"] = Plan;
  print(std::move(Record), Format);
}

void Remarks::refused(const Loop &L, ArrayRef<int64_t> Selector, const Refusal &Reason,
                      const Step *Request, const Nest *N) {
  auto Build = [&] {
    DebugLoc Start = loopLocation(L), Cause = userLocation(Reason.Where);
    OptimizationRemarkMissed Remark(PassName, Reason.Kind, Start, L.getHeader());
    Remark << (Request ? "did not " + stepName(Request->Kind).str() : "left alone") << ": "
           << Reason.Message;
    if (Cause && Cause.getLine() != 0 && (!Start || Cause.getLine() != Start.getLine()))
      Remark << " (line " << ore::NV("Line", Cause.getLine()) << ")";
    return Remark;
  };
  if (EmitsRemarks)
    Emitter.emit(Build);
  if (Format == PlanFormat::None)
    return;
  json::Object Record = recordOf(L, Selector, Format == PlanFormat::Json ? N : nullptr);
  Record["kind"] = Reason.Kind;
  Record["remark"] = jsonText(Build().getMsg());
  print(std::move(Record), Format);
}

} // namespace weft
