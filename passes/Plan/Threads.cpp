#include "weft/Plan/Threads.h"
#include "weft/Plan/Frame.h"

using namespace llvm;

namespace weft {

constexpr int64_t MaxGrain = 256;

bool hasThreads(Pieces Text) { return any_of(Text, std::mem_fn(&Piece::isThreaded)); }

SmallVector<Pieces> sharedLoops(Pieces Text) {
  SmallVector<Pieces> Found;
  while (!(Text = Text.drop_until(std::mem_fn(&Piece::isThreaded))).empty()) {
    Found.push_back(childrenAt(Text, Text.front().threadDepth()).front());
    Text = Text.drop_front(Found.back().size());
  }
  return Found;
}

static Axis axisThrough(Pieces Text, SmallVector<unsigned> Depths) {
  Axis Result{std::move(Depths)};
  for (auto [P, Depth] : zip(Text, Result.Depths))
    for (const Level &L : P.Levels)
      if (int64_t Both = std::lcm(Result.Grain, L.Width);
          L.Value == P.Levels[Depth].Value && Both <= MaxGrain)
        Result.Grain = Both;
  return Result;
}

Axis axisAt(Pieces Text, unsigned Depth) {
  return axisThrough(Text, SmallVector<unsigned>(Text.size(), Depth));
}

SmallVector<Axis, 2> axesOf(Pieces Text) {
  unsigned First = Text.front().threadDepth();
  SmallVector<Axis, 2> Axes{axisAt(Text, First)};
  SmallVector<unsigned> Second;
  for (const Piece &P : Text)
    for (unsigned Depth = First + 1; Depth < P.depth(); ++Depth)
      if (P.Levels[Depth].Threads != Sharing::None)
        Second.push_back(Depth);
  if (!Second.empty())
    Axes.push_back(axisThrough(Text, Second));
  return Axes;
}

/// The bounds of \p S that tie one counter to another.
static std::set<Point> slantedBounds(const Statement &S) {
  std::set<Point> Found;
  for (const Constraints &Part : convexParts(S.Domain))
    for (const Poly &Bound : Part)
      if (Point Row = linearPart(Bound).Coef; MaxDepth - count(Row, 0) > 1)
        Found.insert(std::max(Row, moved({}, Row, -1)));
  return Found;
}

bool isUneven(Pieces Text, unsigned Depth) {
  const Piece &P = deepestOf(Text);
  ArrayRef<Level> Outer = ArrayRef(P.Levels).take_front(Depth);
  return any_of(slantedBounds(*P.Source), [&](const Point &Row) {
    auto Moves = [&](unsigned D) {
      return Row[D] != 0 && !isDetermined(Linear::counter(D), Outer);
    };
    return count_if(seq(MaxDepth), Moves) > 1 && any_of(seq(MaxDepth), [&](unsigned D) {
             return Moves(D) && P.Levels[Depth].Value.Row.Coef[D] != 0;
           });
  });
}

double fillOfBox(const Statement &S) {
  size_t Slants = slantedBounds(S).size();
  return Slants == 0 ? 1 : Slants == 1 ? 1 / 2.0 : 1 / 6.0;
}

/// Recognizes `if (y > x) x = y` on floating point, as a select or as a conditional store. It
/// skips a NaN in y and keeps one in x, however the updates are grouped.
static std::optional<Fold> extremumOf(const Statement &S) {
  auto IsOld = [&](const Expr *E) { return E->Read && E->Read->namesSameCell(*S.Write); };
  const Expr *Test = S.Predicate, *New = S.Value;
  bool IsInverted = false;
  if (New->Kind == Expr::Select && !Test) {
    IsInverted = IsOld(New->Operands[1]);
    if (!IsOld(New->Operands[2 - IsInverted]))
      return std::nullopt;
    Test = New->Operands[0];
    New = New->Operands[1 + IsInverted];
  }
  const auto *Compare = Test && Test->Kind == Expr::Op ? dyn_cast<FCmpInst>(Test->Source) : nullptr;
  if (!Compare)
    return std::nullopt;
  bool IsSwapped = IsOld(Test->Operands[0]), UsesOld = false;
  forEachNode(New, [&](const Expr &E) { UsesOld |= IsOld(&E); });
  if (UsesOld || Test->Operands[IsSwapped] != New || !IsOld(Test->Operands[!IsSwapped]))
    return std::nullopt;
  CmpInst::Predicate Takes = IsSwapped ? Compare->getSwappedPredicate() : Compare->getPredicate();
  Takes = IsInverted ? CmpInst::getInversePredicate(Takes) : Takes;
  if (Compare->hasNoNaNs())
    Takes = FCmpInst::getOrderedPredicate(Takes);
  bool IsMaximum = Takes == CmpInst::FCMP_OGT || Takes == CmpInst::FCMP_OGE;
  if (!IsMaximum && Takes != CmpInst::FCMP_OLT && Takes != CmpInst::FCMP_OLE)
    return std::nullopt;
  const fltSemantics &Format = New->Type->getFltSemantics();
  APFloat Extreme = Compare->hasNoInfs() ? APFloat::getLargest(Format, IsMaximum)
                                         : APFloat::getInf(Format, IsMaximum);
  return Fold{.Comparison = Takes, .Identity = ConstantFP::get(New->Type, Extreme)};
}

std::optional<Fold> foldOf(const Statement &S) {
  Type *T = S.Write->Type;
  if (!S.Write->isAffine() || !(T->isIntegerTy() || T->isIEEELikeFPTy()))
    return std::nullopt;
  if (!S.Reduction)
    return extremumOf(S);
  Fold Result;
  const Instruction &I = S.Reduction->instruction();
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call && Call->getIntrinsicID() != Intrinsic::fmuladd) {
    Result.Intrinsic = Call->getIntrinsicID();
    Result.Identity = ConstantExpr::getIntrinsicIdentity(Result.Intrinsic, T);
  } else {
    Result.Opcode = Call                                ? unsigned(Instruction::FAdd)
                    : I.getOpcode() == Instruction::Sub ? unsigned(Instruction::Add)
                                                        : I.getOpcode();
    Result.Identity = ConstantExpr::getBinOpIdentity(Result.Opcode, T);
  }
  return Result.Identity ? std::optional(Result) : std::nullopt;
}

const Piece &writerOf(Pieces Text, const Array &A) {
  return *find_if(Text, [&](const Piece &P) { return P.Source->Write->Target == &A; });
}

} // namespace weft
