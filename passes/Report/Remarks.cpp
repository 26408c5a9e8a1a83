#include "weft/Report/Remarks.h"
#include "weft/Support/SourceNames.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace weft {

/// `L1t` as `j's tiles`.
static std::string loopText(const Nest &N, StringRef Name) {
  StringRef Number = Name.rtrim('t');
  unsigned Id = 0;
  if (!Number.consume_front_insensitive("L") || Number.getAsInteger(10, Id) || Id >= N.Loops.size())
    return Name.str();
  return nameOf(N.Loops[Id]) + (Name.ends_with("t") ? " tiles" : "");
}

static std::string describe(const Nest &N, const Step &S) {
  std::string Loops =
      join(map_to_vector(S.Loops, [&](const std::string &L) { return loopText(N, L); }), ", ");
  std::string Numbers = join(map_to_vector(S.Numbers, [](int64_t X) { return itostr(X); }), "x");
  switch (S.Kind) {
  case StepKind::Distribute:
    return "distributed " + Loops;
  case StepKind::Fuse:
    return "fused " + Loops;
  case StepKind::Align:
    return "aligned the loops in " + Loops;
  case StepKind::Interchange:
    return "interchanged to " + Loops;
  case StepKind::Skew:
    return "skewed " + Loops + " by " + Numbers + "*" + loopText(N, S.Other);
  case StepKind::Tile:
    return "tiled " + Loops + " by " + Numbers;
  case StepKind::Split:
    return "split " + Loops + " around " + loopText(N, S.Other);
  case StepKind::UnrollJam:
    return "unrolled and jammed " + Loops + " by " + Numbers;
  case StepKind::Vectorize:
    return "vectorized " + Loops + " with " + Numbers + " lanes";
  case StepKind::ScalarReplace:
    return "kept values in registers across " + Loops;
  case StepKind::Parallelize:
    return "ran " + Loops + " on threads" + (Numbers == "1" ? " as a wavefront" : "");
  case StepKind::ArrayCopy:
    break;
  }
  auto Source = find_if(N.Arrays, [&](const Array &A) { return isCalled(N, A, S.Other); });
  return "copied '" + nameOf(N, *Source) + "' before " + Loops;
}

void Remarks::transformed(const Nest &N, const Plan &P, const Threshold &Worthwhile, double Gain) {
  Emitter.emit([&] {
    std::vector<std::string> Done;
    for (const Step &S : P.Steps)
      if (std::string Text = describe(N, S); !is_contained(Done, Text))
        Done.push_back(Text);
    OptimizationRemark Remark(PassName, "Transformed", userLocation(N.Where.location()),
                              N.Where.Loops.front()->getHeader());
    Remark << join(Done, "; ");
    if (Worthwhile.Iterations > 1)
      Remark << " (from " << ore::NV("MinIterations", Worthwhile.Iterations) << " iterations)";
    return Remark << ore::setExtraArgs() << ore::NV("Plan", toText(P.Steps))
                  << ore::NV("EstimatedGain", formatv("{0:F1}", Gain).str());
  });
}

void Remarks::refused(const Loop &L, const Refusal &Reason, const Step *Request) {
  Emitter.emit([&] {
    DebugLoc Nest = userLocation(L.getStartLoc()), Cause = userLocation(Reason.Where);
    OptimizationRemarkMissed Remark(PassName, Reason.Kind, Nest, L.getHeader());
    Remark << (Request ? "did not " + stepName(Request->Kind).str() : "left alone") << ": "
           << Reason.Message;
    if (Cause && Cause.getLine() != 0 && (!Nest || Cause.getLine() != Nest.getLine()))
      Remark << " (line " << ore::NV("Line", Cause.getLine()) << ")";
    return Remark;
  });
}

} // namespace weft
