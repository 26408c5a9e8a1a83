// A plan's steps as one sentence, with a clause for each part of the nest.
#include "Wording.h"
#include "weft/Plan/KeptCells.h"
#include "weft/Support/SourceNames.h"

using namespace llvm;

namespace weft {

/// `L1t` as `j tiles`.
static std::string loopText(const Nest &N, StringRef Name) {
  StringRef Number = Name.rtrim('t');
  unsigned Id = 0;
  if (!Number.consume_front_insensitive("L") || Number.getAsInteger(10, Id) || Id >= N.Loops.size())
    return Name.str();
  return nameOf(N.Loops[Id]) + (Name.ends_with("t") ? " tiles" : "");
}

static std::string loopsText(const Nest &N, ArrayRef<std::string> Names) {
  std::string Text =
      join(map_to_vector(Names, [&](const std::string &L) { return loopText(N, L); }), ", ");
  return Names.size() > 1 ? "(" + Text + ")" : Text;
}

/// The piece that \p S was applied through, or the first part that it was later split into.
static const Piece &pieceOf(const Plan &P, const Step &S) {
  auto Found = find_if(P.Text, [&](const Piece &X) {
    StringRef Rest = X.Name;
    return Rest.consume_front(S.At) && (Rest.empty() || !isDigit(Rest.front()));
  });
  return Found == P.Text.end() ? deepestOf(P.Text) : *Found;
}

static std::string tileText(const Nest &N, const Step &S) {
  std::vector<std::string> Loops, Sizes;
  for (auto [Loop, Size] : zip(S.Loops, S.Numbers))
    if (Size > 1 || all_equal(S.Numbers)) {
      Loops.push_back(Loop);
      Sizes.push_back(itostr(Size));
    }
  return "tiled " + loopsText(N, Loops) + " by " + join(Sizes, "x");
}

static std::string keptText(const Nest &N, const Plan &P, const Step &S) {
  SmallSetVector<const Array *, 4> Arrays;
  for (const KeptCell &Kept : findKeptCells(N, bodyAround(P.Text, pieceOf(P, S))))
    Arrays.insert(Kept.Cell->Target);
  auto Names = map_to_vector(Arrays, [&](const Array *A) { return "'" + nameOf(N, *A) + "'"; });
  return Names.empty() ? "values" : join(Names, " and ");
}

static std::string describe(const Nest &N, const Plan &P, const Step &S) {
  std::string Loops = loopsText(N, S.Loops);
  std::string Number = S.Numbers.empty() ? "" : itostr(S.Numbers.front());
  switch (S.Kind) {
  case StepKind::Distribute:
    return "distributed " + Loops;
  case StepKind::Fuse:
    return "fused " + loopText(N, S.Loops.front()) + " with the next " +
           loopText(N, S.Loops.back());
  case StepKind::Align:
    return "aligned the loops in " + Loops;
  case StepKind::Interchange:
    return "interchanged to " + Loops;
  case StepKind::Skew:
    return "skewed " + Loops + " by " + (Number == "1" ? "" : Number + "*") + loopText(N, S.Other);
  case StepKind::Tile:
    return tileText(N, S);
  case StepKind::Split:
    return "split " + Loops + " around " + loopText(N, S.Other);
  case StepKind::UnrollJam:
    return "unrolled and jammed " + Loops + " by " + Number;
  case StepKind::Vectorize:
    return "vectorized " + Loops + " with " + Number + " lanes";
  case StepKind::ScalarReplace:
    return "kept " + keptText(N, P, S) + " in registers across " + Loops;
  case StepKind::Parallelize:
    return "ran " + Loops + " on threads" + (Number > "0" ? " as a wavefront" : "") +
           (S.Other.empty() ? "" : " across all of " + loopText(N, S.Other));
  case StepKind::Interleave:
    llvm_unreachable("a search has no Plan");
  case StepKind::ArrayCopy:
    break;
  }
  auto Source = find_if(N.Arrays, [&](const Array &A) { return isCalled(N, A, S.Other); });
  return "copied '" + nameOf(N, *Source) + "' before " + Loops;
}

/// "line 12", or "line 12 (S1a)" for a part that a split made.
static std::string partText(const Plan &P, const Step &S) {
  DebugLoc Where = userLocation(pieceOf(P, S).Source->Where);
  if (!Where || Where.getLine() == 0)
    return S.At;
  return "line " + utostr(Where.getLine()) +
         (S.At.empty() || isDigit(S.At.back()) ? "" : " (" + S.At + ")");
}

/// Whether \p Steps begins with an interchange that only lines loops up for a tiling, after which
/// they are put in their real order.
static bool isScaffolding(ArrayRef<Step> Steps) {
  return Steps.size() > 2 && Steps[0].Kind == StepKind::Interchange &&
         Steps[1].Kind == StepKind::Tile && Steps[2].Kind == StepKind::Interchange &&
         Steps[0].At == Steps[2].At && Steps[0].Loops.size() == Steps[2].Loops.size();
}

std::string summarize(const Nest &N, const Plan &P) {
  MapVector<std::string, std::vector<std::string>, std::map<std::string, unsigned>> Parts;
  for (auto [Index, S] : enumerate(P.Steps)) {
    std::vector<std::string> &Done = Parts[partText(P, S)];
    std::string Text = describe(N, P, S);
    if (!isScaffolding(ArrayRef(P.Steps).drop_front(Index)) && !is_contained(Done, Text))
      Done.push_back(Text);
  }
  // Where the nest has one innermost loop at its full depth, that is the part that is meant.
  unsigned Depth = deepestOf(P.Text).Source->depth();
  const NestLoop *Innermost = deepestOf(P.Text).Source->Loops.back();
  bool IsPlain = Parts.size() == 1 && all_of(N.Statements, [&](const Statement &S) {
                   return S.depth() < Depth || S.Loops.back() == Innermost;
                 });
  std::vector<std::string> Clauses;
  for (const auto &[Part, Done] : Parts)
    Clauses.push_back((IsPlain ? "" : Part + ": ") + join(Done, ", "));
  return join(Clauses, "; ");
}

} // namespace weft
