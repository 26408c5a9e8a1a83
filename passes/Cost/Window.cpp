#include "weft/Cost/CostModel.h"

using namespace llvm;

namespace weft {

Window::Window(const Piece &P, const Frame &F, const Sizes &Assumed, unsigned Depth) : P(P), F(F) {
  const Statement &S = *P.Source;
  double Total = P.Share;
  for (unsigned D = 0; D < S.depth(); ++D) {
    Counters[D] = extentOf(S, D, Assumed);
    Total *= Counters[D];
  }
  std::array<bool, MaxLevels> IsLoopBounded{}, IsLoopExact{};
  double ByLoops = 1, ByCounters = 1;
  for (auto [Index, L] : enumerate(P.Levels)) {
    if (F.Steps[Index] == Point{})
      continue;
    double Whole = 1, Limit = INFINITY;
    for (unsigned D = 0; D < S.depth(); ++D)
      Whole += double(std::abs(L.Value.Row.Coef[D])) * (Counters[D] - 1);
    for (const Level &Outer : ArrayRef(P.Levels).take_front(Depth))
      if (Outer.Value.Row.Coef == L.Value.Row.Coef)
        Limit = std::min(Limit, double(Outer.Size));
    for (const Cut &C : P.Cuts)
      if (C.Side == 0 && C.Value.Row.Coef == L.Value.Row.Coef && Depth > 0 &&
          any_of(ArrayRef(P.Levels).take_front(Depth),
                 [&](const Level &Outer) { return Outer.Value == C.Anchor; }))
        Limit = std::min(Limit, double(C.Size * C.Scale));
    IsLoopBounded[Index] = std::isfinite(Limit);
    IsLoopExact[Index] = Limit <= Whole;
    ByLoops *= Loops[Index] = std::min(Whole, Limit);
  }
  for (unsigned D = 0; D < S.depth(); ++D) {
    double Reach = 1;
    IsCounterBounded[D] = IsCounterExact[D] = true;
    for (unsigned Index = 0; Index < P.depth(); ++Index)
      if (F.Steps[Index][D] != 0) {
        Reach += double(std::abs(F.Steps[Index][D])) * (Loops[Index] - 1);
        IsCounterBounded[D] &= IsLoopBounded[Index];
        IsCounterExact[D] &= IsLoopExact[Index];
      }
    IsCounterBounded[D] |= S.Extents[D] != 0;
    IsCounterExact[D] |= S.Extents[D] != 0;
    ByCounters *= Counters[D] = std::min(Counters[D], Reach);
  }
  Instances = std::min({ByLoops, ByCounters, Total});
  Repeats = Total / Instances;
}

double Window::span(const Linear &Row) const {
  double ByCounters = 1, ByLoops = 1;
  for (unsigned D = 0; D < P.Source->depth(); ++D)
    ByCounters += double(std::abs(Row.Coef[D])) * (Counters[D] - 1);
  for (unsigned Index = 0; Index < P.depth(); ++Index)
    if (Loops[Index] > 1)
      ByLoops += double(std::abs(Row.along(F.Steps[Index]))) * (Loops[Index] - 1);
  return std::min(ByCounters, ByLoops);
}

bool Window::isBounded(const Linear &Row) const {
  return all_of(seq(MaxDepth), [&](unsigned D) { return Row.Coef[D] == 0 || IsCounterBounded[D]; });
}

bool Window::isExact(const Linear &Row) const {
  return all_of(seq(MaxDepth), [&](unsigned D) { return Row.Coef[D] == 0 || IsCounterExact[D]; });
}

double cellsIn(const Window &W, const Access &A) {
  double Cells = 1;
  for (const Subscript &S : A.Subscripts)
    Cells *= W.span(S.Row);
  return A.isAffine() ? std::min(Cells, W.instances()) : W.instances();
}

} // namespace weft
