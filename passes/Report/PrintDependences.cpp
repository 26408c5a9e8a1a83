#include "weft/Report/Printers.h"
#include "weft/Support/SourceNames.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GraphWriter.h"

using namespace llvm;

namespace weft {

json::Value jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Object jsonAt(const DebugLoc &Where, std::initializer_list<json::Object::KV> Others) {
  json::Object Result(Others);
  Result["line"] = Where ? json::Value(Where.getLine()) : nullptr;
  Result["column"] = Where ? json::Value(Where.getCol()) : nullptr;
  return Result;
}

static std::string placeOf(const NestReport &Report, unsigned Access) {
  const DebugLoc &Where = Report.Accesses[Access].Where;
  return Where ? positionText(Where) : "#" + utostr(Access);
}

static const char *deciderOf(const ReportedDependence &D, DependenceTest LastTest) {
  return D.Basis == ReportedDependence::Subscripts ? nameOf(LastTest)
         : D.Basis == ReportedDependence::Variable ? "ssa"
                                                   : "alias";
}

static std::string endsText(const NestReport &Report, const ReportedDependence &D) {
  const std::string &From = Report.Accesses[D.From].Name, &To = Report.Accesses[D.To].Name;
  if (From == To)
    return formatv("on '{0}' from {1} to {2}", From, placeOf(Report, D.From),
                   placeOf(Report, D.To));
  return formatv("from '{0}' at {1} to '{2}' at {3}", From, placeOf(Report, D.From), To,
                 placeOf(Report, D.To));
}

static std::vector<std::string> directionsOf(const ReportedDependence &D) {
  std::vector<std::string> Result;
  append_range(Result, map_range(D.Distances, std::mem_fn(&Distance::direction)));
  return Result;
}

/// "carried by i, distance (1, -1), direction (<, >)"
static std::string vectorsText(const NestReport &Report, const ReportedDependence &D) {
  std::string Text = D.Loops.empty() || D.Depth == D.Loops.size() ? "loop-independent"
                     : D.Depth ? "carried by " + Report.Loops[D.Loops[*D.Depth]].Name
                               : "in any loop";
  if (D.Loops.empty())
    return Text;
  if (D.hasConstantDistance())
    Text += ", distance (" +
            join(map_to_vector(D.Distances, [](const Distance &X) { return itostr(*X.Constant); }),
                 ", ") +
            ")";
  return Text + ", direction (" + join(directionsOf(D), ", ") + ")";
}

std::string describe(const NestReport &Report, const LoopVerdict &Verdict) {
  if (Verdict.Kind == LoopVerdict::Unknown)
    return "unknown";
  if (Verdict.Kind == LoopVerdict::Serial) {
    const ReportedDependence &D = Report.Dependences[*Verdict.Blocker];
    return formatv(
        "serial because of the {0}{1} dependence {2}{3}", D.IsPrecise ? "" : "possible ",
        nameOf(D.Kind), endsText(Report, D),
        Verdict.NeedsReassociation
            ? " (a floating-point reduction, which -ffast-math would let run in any order)"
            : "");
  }
  std::vector<std::string> Clauses, Conditions;
  for (const NamedReduction &R : Verdict.Reductions)
    Clauses.push_back("reduction(" + R.Operator + ": " + R.Name + ")");
  if (!Verdict.Privates.empty())
    Clauses.push_back("private(" + join(Verdict.Privates, ", ") + ")");
  if (!Verdict.LastPrivates.empty())
    Clauses.push_back("lastprivate(" + join(Verdict.LastPrivates, ", ") + ")");
  if (!Verdict.Inductions.empty())
    Clauses.push_back("induction(" + join(Verdict.Inductions, ", ") + ")");
  for (const auto &[A, B] : Verdict.Apart)
    Conditions.push_back(A == B ? "the rows of '" + A + "'" : "'" + A + "' and '" + B + "'");
  return "parallel" + (Clauses.empty() ? "" : " with " + join(Clauses, " ")) +
         (Conditions.empty() ? "" : " if there is no overlap of " + join(Conditions, ", nor of "));
}

static void printText(raw_ostream &OS, const NestReport &Report, const PrintOptions &Opts) {
  OS << "  nest at " << positionText(Report.Loops.front().Where) << ":\n";
  if (Report.Refused)
    OS << "    not modelled: " << Report.Refused->Message << "\n";
  for (const std::string &Assumption : Report.Assumptions)
    OS << "    assuming " << Assumption << "\n";
  // The copies of an unrolled access share a position, and would repeat its lines.
  StringSet<> Printed;
  for (const ReportedDependence &D : Report.Dependences) {
    std::string Line = formatv("    {0} {1}, {2}, {3}, by {4}\n", nameOf(D.Kind),
                               endsText(Report, D), vectorsText(Report, D),
                               D.IsPrecise                              ? "precise"
                               : D.Basis == ReportedDependence::Overlap ? "possible if they overlap"
                                                                        : "possible",
                               deciderOf(D, Opts.Tests.LastTest));
    if (Printed.insert(Line).second)
      OS << Line;
  }
  if (!Report.IsComplete)
    OS << "    too many accesses to list; any two may depend\n";
  else if (Report.Dependences.empty())
    OS << "    no dependences\n";
  if (Opts.ListsIndependent)
    for (const IndependentPair &Pair : Report.Independent)
      OS << formatv("    cleared '{0}' at {1} and {2}, by {3}\n", Report.Accesses[Pair.First].Name,
                    placeOf(Report, Pair.First), placeOf(Report, Pair.Second),
                    nameOf(Pair.ProvedBy));
  for (const LoopVerdict &Verdict : Report.Loops)
    OS.indent(4 + 2 * Verdict.Depth)
        << formatv("loop {0} at {1}: {2}\n", Verdict.Name, positionText(Verdict.Where),
                   describe(Report, Verdict));
}

template <typename Range, typename Function>
static json::Array jsonList(const Range &Items, Function Convert) {
  json::Array Result;
  for (const auto &Item : Items)
    Result.push_back(Convert(Item));
  return Result;
}

static json::Object toJson(const NestReport &Report, const LoopVerdict &Verdict) {
  return jsonAt(Verdict.Where,
                {{"name", jsonText(Verdict.Name)},
                 {"depth", Verdict.Depth},
                 {"verdict", std::array{"parallel", "serial", "unknown"}[Verdict.Kind]},
                 {"text", jsonText(describe(Report, Verdict))},
                 {"reductions", jsonList(Verdict.Reductions,
                                         [](const NamedReduction &R) {
                                           return json::Object{{"name", jsonText(R.Name)},
                                                               {"operator", R.Operator},
                                                               {"array", R.IsArray}};
                                         })},
                 {"private", jsonList(Verdict.Privates, jsonText)},
                 {"lastprivate", jsonList(Verdict.LastPrivates, jsonText)},
                 {"induction", jsonList(Verdict.Inductions, jsonText)},
                 {"apart", jsonList(Verdict.Apart,
                                    [](const auto &Pair) {
                                      return json::Array{jsonText(Pair.first),
                                                         jsonText(Pair.second)};
                                    })},
                 {"blocker", Verdict.Blocker}});
}

static json::Object toJson(const NestReport &Report, const ReportedDependence &D,
                           DependenceTest LastTest) {
  bool IsCarried = D.Depth && *D.Depth < D.Loops.size();
  return json::Object{
      {"kind", nameOf(D.Kind)},
      {"array", jsonText(Report.Accesses[D.From].Name)},
      {"from", D.From},
      {"to", D.To},
      {"loops", D.Loops},
      {"carrier", IsCarried ? json::Value(D.Loops[*D.Depth]) : nullptr},
      {"loop_independent", D.Loops.empty() || D.Depth == D.Loops.size()},
      {"distance",
       jsonList(D.Distances, [](const Distance &X) { return json::Value(X.Constant); })},
      {"direction", directionsOf(D)},
      {"precise", D.IsPrecise},
      {"test", deciderOf(D, LastTest)},
      {"text",
       jsonText(formatv("{0} {1}, {2}", nameOf(D.Kind), endsText(Report, D), vectorsText(Report, D))
                    .str())}};
}

static json::Object toJson(const NestReport &Report, DependenceTest LastTest) {
  const DebugLoc &Where = Report.Loops.front().Where;
  return jsonAt(
      Where,
      {{"file", Where ? jsonText(Where->getFilename()) : nullptr},
       {"refused", Report.Refused ? jsonText(Report.Refused->Message) : nullptr},
       {"complete", Report.IsComplete},
       {"assumptions", jsonList(Report.Assumptions, jsonText)},
       {"loops", jsonList(Report.Loops, [&](const LoopVerdict &V) { return toJson(Report, V); })},
       {"accesses", jsonList(Report.Accesses,
                             [](const ReportedAccess &A) {
                               return jsonAt(A.Where,
                                             {{"name", jsonText(A.Name)}, {"write", A.IsWrite}});
                             })},
       {"dependences",
        jsonList(Report.Dependences,
                 [&](const ReportedDependence &D) { return toJson(Report, D, LastTest); })},
       {"independent", jsonList(Report.Independent, [](const IndependentPair &Pair) {
          return json::Object{
              {"first", Pair.First}, {"second", Pair.Second}, {"test", nameOf(Pair.ProvedBy)}};
        })}});
}

static void printGraph(raw_ostream &OS, const Function &F, ArrayRef<NestReport> Reports) {
  OS << "digraph \"" << DOT::EscapeString(F.getName().str()) << "\" {\n";
  for (auto [Id, Report] : enumerate(Reports)) {
    std::string Label;
    for (const LoopVerdict &Verdict : Report.Loops)
      Label += "loop " + Verdict.Name + ": " + describe(Report, Verdict) + "\n";
    OS << "  subgraph cluster" << Id << " {\n    label=\"" << DOT::EscapeString(Label) << "\";\n";
    for (auto [Index, A] : enumerate(Report.Accesses))
      OS << formatv("    n{0}_{1} [label=\"{2} {3} {4}\", shape={5}];\n", Id, Index,
                    A.IsWrite ? "write" : "read", DOT::EscapeString(A.Name), placeOf(Report, Index),
                    A.IsWrite ? "box" : "ellipse");
    for (const ReportedDependence &D : Report.Dependences)
      OS << formatv("    n{0}_{1} -> n{0}_{2} [label=\"{3}, {4}\", style={5}];\n", Id, D.From, D.To,
                    nameOf(D.Kind), DOT::EscapeString(vectorsText(Report, D)),
                    D.IsPrecise ? "solid" : "dashed");
    OS << "  }\n";
  }
  OS << "}\n";
}

void printDependences(raw_ostream &OS, const Function &F, ArrayRef<NestReport> Reports,
                      const PrintOptions &Opts) {
  if (Opts.Form == Format::Graphviz)
    return printGraph(OS, F, Reports);
  if (Opts.Form == Format::Json) {
    json::Array Nests =
        jsonList(Reports, [&](const NestReport &R) { return toJson(R, Opts.Tests.LastTest); });
    OS << json::Value(
              json::Object{{"function", jsonText(F.getName())}, {"nests", std::move(Nests)}})
       << "\n";
    return;
  }
  OS << "Dependences in '" << F.getName() << "':\n" << (Reports.empty() ? "  no loops\n" : "");
  for (const NestReport &Report : Reports)
    printText(OS, Report, Opts);
}

} // namespace weft
