// Candidates that run neighbouring nests strip by strip, so that the rows they share stay cached.
#include "Search.h"

using namespace llvm;

namespace weft {

constexpr int64_t StripRows = 8;

/// The loop of \p P that walks the rows of \p Shared, if one alone does.
static std::optional<unsigned> findRowLoop(const Piece &P, const Array &Shared, unsigned Depth) {
  for (const Access *A : P.Source->accesses())
    if (A->Target == &Shared && A->isAffine())
      for (unsigned Inner = Depth; Inner < P.depth(); ++Inner)
        if (!P.Levels[Inner].isTile() &&
            P.Levels[Inner].Value.Row.Coef == A->Subscripts.front().Row.Coef)
          return Inner;
  return std::nullopt;
}

/// Fuses the loop around the piece \p Fused, or else the first that it can, with a later one.
bool Search::fuseNext(Plan &P, unsigned Depth, std::string &Fused) {
  SmallVector<Pieces, 4> Loops = childrenAt(P.Text, Depth);
  for (auto [Index, First] : enumerate(Loops)) {
    if (!Fused.empty() && none_of(First, [&](const Piece &X) { return X.Name == Fused; }))
      continue;
    for (Pieces Second : drop_begin(Loops, Index + 1))
      for (const Piece &Early : First)
        for (const Access *A : Early.Source->accesses()) {
          const Piece &Late = deepestOf(Second);
          if (A->Target->IsVariable || A->Target->rank() < 2 || Early.depth() < Depth + 2 ||
              Late.depth() < Depth + 2)
            continue;
          auto Outer = findRowLoop(Early, *A->Target, Depth),
               Other = findRowLoop(Late, *A->Target, Depth);
          if (!Outer || !Other || (!Fused.empty() && *Outer != Depth))
            continue;
          Plan Trial = P;
          auto Raise = [&](const Piece &X, unsigned From) {
            SmallVector<unsigned> Order{From};
            append_range(Order, seq(Depth, From));
            return attempt(Trial, {StepKind::Interchange, namesOf(X, Order), {}, "", X.Name});
          };
          if (Raise(Early, *Outer) && Raise(Late, *Other) &&
              attempt(Trial, {StepKind::Fuse,
                              {Early.Levels[*Outer].name(), Late.Levels[*Other].name()},
                              {},
                              Late.Name,
                              Early.Name}) &&
              isLegal(Trial, Depth)) {
            Fused = Early.Name;
            P = std::move(Trial);
            return true;
          }
          if (Budget <= 0)
            return false;
        }
  }
  return false;
}

Choice Search::tryFusing(const Plan &P, unsigned Depth) {
  Plan Joined = P;
  if (any_of(P.Text, [](const Piece &X) { return any_of(X.Levels, std::mem_fn(&Level::isTile)); }))
    return {};
  for (Pieces Loop : childrenAt(P.Text, Depth)) {
    Plan Trial = Joined;
    const Piece &Deepest = deepestOf(Loop);
    if (Loop.size() > 1 &&
        attempt(Trial, {StepKind::Distribute, namesOf(Deepest, Depth), {1}, "", Deepest.Name}) &&
        Costs.variableBytes(Trial.Text) <= Context.Opts.CopyMaxBytes)
      Joined = std::move(Trial);
  }
  std::string Fused;
  while (fuseNext(Joined, Depth, Fused)) {
  }
  if (Fused.empty())
    return {};

  Plan Result{{}, Joined.Steps};
  for (Pieces Child : childrenAt(Joined.Text, Depth)) {
    Plan Part{{Child.begin(), Child.end()}, {}};
    bool IsFused = any_of(Child, [&](const Piece &X) { return X.Name == Fused; });
    if (IsFused) {
      std::vector<std::string> Name = namesOf(Child.front(), Depth);
      if (!attempt(Part, {StepKind::Tile, Name, {StripRows}}) ||
          !attempt(Part, {StepKind::Distribute, Name, {1}}))
        return {};
    }
    Part = improveChildren(Part, Depth + IsFused).Candidate;
    append_range(Result.Text, Part.Text);
    append_range(Result.Steps, Part.Steps);
  }
  return priced(std::move(Result), Depth);
}

} // namespace weft
