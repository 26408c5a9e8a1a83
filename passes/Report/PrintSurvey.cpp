#include "weft/Analysis/SubscriptSurvey.h"
#include "weft/Report/Printers.h"
#include "weft/Support/Compatibility.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace weft {
namespace {

/// Counts that are shares of one total. JSON spells the names with underscores.
struct Section {
  const char *Name;
  uint64_t Total;
  std::vector<std::pair<const char *, uint64_t>> Counts;
};

} // namespace

template <size_t Size>
static Section partition(const char *Name, const std::array<uint64_t, Size> &Counts,
                         const std::array<const char *, Size> &Labels) {
  Section Result{Name, sum_of(Counts), {}};
  for (auto [Label, Count] : zip(Labels, Counts))
    Result.Counts.emplace_back(Label, Count);
  return Result;
}

static std::vector<Section> sectionsOf(const SubscriptSurvey &S) {
  return {
      {"references", S.References, {{"coupled", S.Coupled}, {"unit stride", S.UnitStride}}},
      partition("dimensions", S.ByDimensions, {"one", "two", "three", "more"}),
      partition("linearity", S.ByLinearity, {"linear", "partially linear", "nonlinear"}),
      partition("causes", S.ByCause,
                {"unknown symbol", "subscripted subscript", "call", "product of indices", "other"}),
      partition("coefficients", S.ByCoefficient, {"zero", "plus or minus one", "other"}),
      {"pairs",
       S.Pairs,
       {{"cleared by gcd", S.ClearedBy[0]},
        {"cleared by banerjee", S.ClearedBy[1]},
        {"cleared by isl", S.ClearedBy[2]},
        {"dependent", S.ProvedDependent},
        {"possibly dependent", S.Pairs - sum_of(S.ClearedBy) - S.ProvedDependent}}},
      partition<2>("distances", {S.ConstantDistances, S.VaryingDistances}, {"constant", "varying"}),
      {"nests", S.Nests, {{"modelled", S.ModelledNests}, {"static control", S.StaticNests}}}};
}

void printSurvey(raw_ostream &OS, const Module &M, const SubscriptSurvey &Survey, Format Form) {
  if (Form == Format::Json) {
    json::Object All{{"module", jsonText(M.getSourceFileName())}};
    for (const Section &S : sectionsOf(Survey)) {
      json::Object Counts{{"total", S.Total}};
      for (auto [Label, Count] : S.Counts)
        Counts[join(split(Label, ' '), "_")] = Count;
      All[S.Name] = std::move(Counts);
    }
    OS << json::Value(std::move(All)) << "\n";
    return;
  }
  OS << "Subscripts in '" << M.getSourceFileName() << "':\n";
  for (const Section &S : sectionsOf(Survey)) {
    OS << "  " << S.Name << ": " << S.Total << "\n";
    for (auto [Label, Count] : S.Counts)
      OS << formatv("    {0}: {1} ({2:P0})\n", Label, Count,
                    double(Count) / double(std::max<uint64_t>(S.Total, 1)));
  }
}

} // namespace weft
