#include "weft/Plan/Storage.h"
#include "weft/Plan/Frame.h"

using namespace llvm;

namespace weft {

bool holdsAllUses(const Nest &N, const Array &Variable, Pieces Text) {
  return all_of(N.Statements, [&](const Statement &S) {
    return !S.touches(Variable) || any_of(Text, [&](const Piece &P) { return P.Source == &S; });
  });
}

/// After a split, each part runs all the statements for iterations of its own. A variable that is
/// temporary in every part needs one cell.
static std::optional<VariableLayout> layoutInParts(const Array &Variable, Pieces Text) {
  auto UsersIn = [&](Pieces Part) {
    SmallPtrSet<const Statement *, 8> Users;
    for (const Piece &P : Part)
      if (P.Source->touches(Variable))
        Users.insert(P.Source);
    return Users;
  };
  auto Users = UsersIn(Text);
  if (any_of(Users, [&](const Statement *S) { return S->depth() != Variable.rank(); }))
    return std::nullopt;
  std::optional<VariableLayout> Layout;
  while (!Text.empty()) {
    Pieces Part = Text.take_while([&](const Piece &P) { return P.Cuts == Text.front().Cuts; });
    Text = Text.drop_front(Part.size());
    if (UsersIn(Part).empty())
      continue;
    VariableLayout Own = layoutOf(Variable, Part);
    if (!Own.IsTemporary || UsersIn(Part) != Users)
      return std::nullopt;
    if (!Layout || Own.Scope < Layout->Scope)
      Layout = std::move(Own);
  }
  return Layout;
}

VariableLayout layoutOf(const Array &Variable, Pieces Text) {
  auto Uses = [&](const Piece &P) { return P.Source->touches(Variable); };
  VariableLayout Layout{std::vector<VariableLayout::Dimension>(Variable.rank())};
  Text = Text.drop_until(Uses);
  while (!Text.empty() && !Uses(Text.back()))
    Text = Text.drop_back();
  if (Text.empty())
    return Layout;
  if (Text.front().Cuts != Text.back().Cuts && Variable.isScalar())
    if (std::optional<VariableLayout> InParts = layoutInParts(Variable, Text))
      return *InParts;

  // Every access names the cell by its statement's first counters. So a loop keeps cells apart
  // if it is the same function of just those counters for all who use the variable.
  const Piece &First = Text.front();
  auto Separates = [&](unsigned Depth) {
    const Affine &Value = First.Levels[Depth].Value;
    return all_of(drop_begin(Value.Row.Coef, Variable.Counters),
                  [](int64_t C) { return C == 0; }) &&
           all_of(Text, [&](const Piece &P) { return !Uses(P) || P.Levels[Depth].Value == Value; });
  };
  unsigned Scope = 0, Common = sharedDepth(Text);
  while (Scope < Common && Separates(Scope))
    ++Scope;
  Layout.IsTemporary =
      Scope > 0 && all_of(Text, [&](const Piece &P) { return P.depth() == Scope; });
  if (!Layout.IsTemporary)
    Scope = std::min(Scope, First.streamDepth());

  Layout.Scope = Scope;
  ArrayRef<Level> Outer = ArrayRef(First.Levels).take_front(Scope);
  for (auto [D, Dimension] :
       enumerate(MutableArrayRef(Layout.Dimensions).take_front(Variable.Counters))) {
    Linear Counter = Linear::counter(D);
    for (auto [Depth, L] : enumerate(Outer))
      if (L.isTile() && L.Value.Row.Coef == Counter.Coef &&
          (Dimension.Kind == Dimension.Whole || L.Size < Dimension.Tile.Size))
        Dimension = {Dimension.Tiled, unsigned(Depth), L};
    if (isDetermined(Counter, Outer))
      Dimension.Kind = Dimension.Fixed;
  }
  return Layout;
}

std::optional<int64_t> Location::distance(const Nest &N, const Point &Step) const {

  if (Type *Cell = Buffer ? Buffer->type() : Target->ElementType;
      Cell && Step != Point{} && !N.hasVectorForm(Cell))
    return std::nullopt;
  std::optional<unsigned> Innermost;
  if (Buffer)
    Innermost = Buffer->Panel ? Buffer->Panel->Dimension : Buffer->Order.back();
  else if (Target->IsVariable)
    Innermost = Target->rank() - 1;
  int64_t Bytes = 0;
  for (unsigned D = 0; D < Target->rank(); ++D) {
    if (Step[D] == 0)
      continue;
    std::optional<int64_t> Stride = Target->Strides[D].asConstant();
    if (Innermost ? D != *Innermost : !Stride || !Target->ElementType || D < Target->Tables.size())
      return std::nullopt;
    Bytes += Step[D] * Stride.value_or(0);
  }
  if (Step == Point{} || Innermost)
    return Step == Point{} ? 0 : Step[*Innermost];
  int64_t Element = N.bytesOf(Target->ElementType);
  return Bytes % Element == 0 ? std::optional(Bytes / Element) : std::nullopt;
}

Point subscriptStep(const Access &A, const Point &Step) {
  Point Result{};
  for (auto [D, S] : enumerate(A.Subscripts))
    Result[D] = S.Row.along(Step);
  return Result;
}

} // namespace weft
