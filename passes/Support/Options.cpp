#include "weft/Support/Options.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace weft {
namespace {

/// Accepts only numbers from Least to Most.
template <unsigned Least, unsigned Most> struct RangeParser : cl::parser<unsigned> {
  using cl::parser<unsigned>::parser;
  bool parse(cl::Option &Option, StringRef Name, StringRef Text, unsigned &Value) {
    if (cl::parser<unsigned>::parse(Option, Name, Text, Value))
      return true;
    return (Value < Least || Value > Most) &&
           Option.error("'" + Text + "' is not between " + Twine(Least) + " and " + Twine(Most));
  }
};
template <unsigned Least, unsigned Most>
using RangeOption = cl::opt<unsigned, false, RangeParser<Least, Most>>;
using BytesOption = RangeOption<64, 1U << 30>;

cl::OptionCategory Category("Weft options");
cl::opt<bool> EagerOption("weft-eager", cl::cat(Category),
                          cl::desc("Ignore size and profit thresholds, never legality"));
cl::opt<bool> ParallelOption("weft-parallel", cl::cat(Category),
                             cl::desc("Run loops on OpenMP threads; link with -fopenmp"));
cl::opt<bool> SmallOption("weft-small-versions", cl::init(true), cl::cat(Category),
                          cl::desc("Give nests a second version, without copies, for small sizes"));
cl::opt<bool> VerifyOption("weft-verify", cl::cat(Category),
                           cl::desc("Run the IR verifier after every change"));
cl::opt<PlanFormat>
    PrintOption("weft-print-plan", cl::cat(Category), cl::desc("Print each nest's plan to stderr"),
                cl::values(clEnumValN(PlanFormat::Text, "text", "With the new loops as pseudo-C"),
                           clEnumValN(PlanFormat::Json, "json", "One JSON object on each line")));
cl::list<std::string> StepsOption("weft-steps", cl::CommaSeparated, cl::cat(Category),
                                  cl::desc("The only steps that the planner may use"));
cl::list<unsigned, bool, RangeParser<1, 1U << 20>>
    TileSizesOption("weft-tile-sizes", cl::CommaSeparated, cl::cat(Category),
                    cl::desc("Cache tile sizes, outermost loop first"));
BytesOption L1Option("weft-l1-bytes", cl::cat(Category), cl::desc("Size of the L1 data cache"));
BytesOption L2Option("weft-l2-bytes", cl::cat(Category), cl::desc("Size of the L2 cache"));
BytesOption L3Option("weft-l3-bytes", cl::cat(Category),
                     cl::desc("One core's share of the last cache"));
RangeOption<64, 1024> VectorOption("weft-vector-bits", cl::cat(Category),
                                   cl::desc("Width of the vectors to emit"));
BytesOption CopyBytesOption("weft-copy-max-bytes", cl::init(4U << 20), cl::cat(Category),
                            cl::desc("Largest buffer for one array copy"));
RangeOption<1, 8> CopyDimensionsOption("weft-copy-max-dims", cl::init(4), cl::cat(Category),
                                       cl::desc("Most dimensions of one array copy"));
RangeOption<1, UINT32_MAX> QuotaOption("weft-isl-quota", cl::init(6'000'000), cl::cat(Category),
                                       cl::desc("Most isl operations for each stage of one nest"));
cl::opt<std::string> CounterOption("weft-count", cl::cat(Category), cl::value_desc("symbol"),
                                   cl::desc("Count runs of transformed nests in a 64-bit global"));

} // namespace

Options Options::fromCommandLine() {
  Options Result;
  Result.Eager = EagerOption;
  Result.Parallel = ParallelOption;
  Result.SmallVersions = SmallOption;
  Result.Verify = VerifyOption;
  Result.PrintPlan = PrintOption;
  Result.Steps.assign(StepsOption.begin(), StepsOption.end());
  Result.TileSizes.assign(TileSizesOption.begin(), TileSizesOption.end());
  Result.L1Bytes = L1Option;
  Result.L2Bytes = L2Option;
  Result.L3Bytes = L3Option;
  Result.VectorBits = VectorOption;
  Result.CopyMaxBytes = CopyBytesOption;
  Result.CopyMaxDimensions = CopyDimensionsOption;
  Result.IslQuota = QuotaOption;
  Result.CounterSymbol = CounterOption;
  return Result;
}

bool Options::allowsStep(const std::string &Name) const {
  return Steps.empty() || is_contained(Steps, Name);
}

} // namespace weft
