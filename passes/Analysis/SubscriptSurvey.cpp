#include "weft/Analysis/SubscriptSurvey.h"
#include "weft/Support/Compatibility.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"
#include <bitset>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft {
namespace {

constexpr unsigned MaxExpressionDepth = 32;

/// Reads the subscripts of the references in one nest, as polynomials in its values.
class SubscriptReader {
public:
  SubscriptReader(const Loop &Outermost, ScalarEvolution &Evolution)
      : Outermost(Outermost), Evolution(Evolution) {}
  void count(Instruction &Reference, const Loop &Innermost, SubscriptSurvey &Survey);

private:
  /// A value that is not a sum or product of others.
  struct Atom {
    Value *Source;
    /// Set if it is a loop's counter.
    const SCEVAddRecExpr *Counter = nullptr;
    SubscriptSurvey::Cause Cause = SubscriptSurvey::Other;
  };
  /// Bytes past the base are the sum of Index times Stride.
  struct Dimension {
    Poly Index, Stride;
  };

  bool isFixed(const Value *V, unsigned Depth = 0);
  Poly atom(Value *V);
  Poly polyOf(Value *V, unsigned Depth = 0);
  SmallVector<Dimension> dimensionsOf(Value *Pointer, int64_t Bytes, const DataLayout &Layout);
  std::bitset<5> causesOf(const Poly &Index) const;
  bool counts(SymbolId Id, const Loop &L) const {
    return Atoms[Id].Counter && Atoms[Id].Counter->getLoop() == &L;
  }
  bool hasUnitStride(ArrayRef<Dimension> Dimensions, const Loop &L, int64_t Bytes) const;

  const Loop &Outermost;
  ScalarEvolution &Evolution;
  std::vector<Atom> Atoms;
  DenseMap<const Value *, Poly> Known;
  DenseMap<const Value *, bool> Fixed;
};

} // namespace

/// A global or a field that the nest reloads is as much a symbol as an argument is.
bool SubscriptReader::isFixed(const Value *V, unsigned Depth) {
  if (Outermost.isLoopInvariant(V))
    return true;
  if (auto Entry = Fixed.find(V); Entry != Fixed.end())
    return Entry->second;
  bool Result =
      Depth < MaxExpressionDepth && !isa<PHINode, CallBase>(V) &&
      all_of(
          cast<Instruction>(V)->operands(), [&](const Value *X) { return isFixed(X, Depth + 1); });
  return Fixed[V] = Result;
}

Poly SubscriptReader::atom(Value *V) {
  if (auto Same = find_if(Atoms, [&](const Atom &A) { return A.Source == V; }); Same != Atoms.end())
    return Poly::symbol(Same - Atoms.begin());
  Atom A{V};
  const auto *Sequence = isa<PHINode>(V) && Evolution.isSCEVable(V->getType())
                             ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(V))
                             : nullptr;
  if (isFixed(V))
    A.Cause = SubscriptSurvey::UnknownSymbol;
  else if (Sequence && Sequence->isAffine())
    A.Counter = Sequence;
  else if (isa<LoadInst>(V))
    A.Cause = SubscriptSurvey::SubscriptedSubscript;
  else if (isa<CallBase>(V))
    A.Cause = SubscriptSurvey::Call;
  Atoms.push_back(A);
  return Poly::symbol(Atoms.size() - 1);
}

Poly SubscriptReader::polyOf(Value *V, unsigned Depth) {
  if (auto Entry = Known.find(V); Entry != Known.end())
    return Entry->second;
  if (const auto *Number = dyn_cast<ConstantInt>(V); Number && Number->getBitWidth() <= 64)
    return Number->getSExtValue();
  auto Of = [&](Value *Operand) { return polyOf(Operand, Depth + 1); };
  Value *X = nullptr, *Y = nullptr;
  uint64_t Shift = 0;
  std::optional<Poly> Result;
  if (Depth == MaxExpressionDepth)
    Result = std::nullopt;
  else if (match(V, m_CombineOr(m_ZExtOrSExt(m_Value(X)), m_Trunc(m_Value(X)))))
    Result = Of(X);
  else if (match(V, m_AddLike(m_Value(X), m_Value(Y))))
    Result = Of(X) + Of(Y);
  else if (match(V, m_Sub(m_Value(X), m_Value(Y))))
    Result = Of(X) - Of(Y);
  else if (match(V, m_Not(m_Value(X))))
    Result = Poly(-1) - Of(X);
  else if (match(V, m_Mul(m_Value(X), m_Value(Y))))
    Result = Of(X) * Of(Y);
  else if (match(V, m_Shl(m_Value(X), m_ConstantInt(Shift))) && Shift < 62)
    Result = Of(X) * (int64_t(1) << Shift);
  Poly Value = Result && Result->isValid() ? *Result : atom(V);
  return Known[V] = Value;
}

/// Outermost first; empty for a scalar or a field.
SmallVector<SubscriptReader::Dimension> SubscriptReader::dimensionsOf(Value *Pointer, int64_t Bytes,
                                                                      const DataLayout &Layout) {
  SmallVector<GEPOperator *> Chain;
  for (; auto *GEP = dyn_cast<GEPOperator>(Pointer); Pointer = GEP->getPointerOperand())
    Chain.push_back(GEP);
  SmallVector<Dimension> Found;
  for (GEPOperator *GEP : reverse(Chain))
    for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP); ++Step) {
      if (Step.isStruct() || Step.getSequentialElementStride(Layout).isScalable())
        continue;
      Dimension D{polyOf(Step.getOperand()),
                  int64_t(Step.getSequentialElementStride(Layout).getFixedValue())};
      // The leading zero only steps through the pointer; optimizers turn fields into bytes.
      bool IsFirst = Step == gep_type_begin(GEP);
      if (IsFirst && ((D.Index.isZero() && GEP->getNumIndices() > 1) ||
                      (D.Index.asConstant() && D.Stride == 1 && (Bytes > 1 || Chain.size() > 1))))
        continue;
      // A row of an array of run-time size is reached by its number times the row's length.
      Value *Row = nullptr, *Length = nullptr;
      bool IsRow = GEP != Chain.front() && GEP->getNumIndices() == 1 &&
                   match(Step.getOperand(), m_Mul(m_Value(Row), m_Value(Length)));
      if (IsRow && !isFixed(Length))
        std::swap(Row, Length);
      if (IsRow && isFixed(Length) && !isa<Constant>(Length))
        D = {polyOf(Row), D.Stride * polyOf(Length)};
      if (!Found.empty() && IsFirst && Found.back().Stride == D.Stride)
        Found.back().Index = Found.back().Index + D.Index;
      else
        Found.push_back(D);
    }
  if (isFixed(Pointer))
    return Found;
  // A pointer that steps is a counter; any other that changes picks a row.
  Poly Base = atom(Pointer);
  const SCEVAddRecExpr *Counter = Atoms[Base.terms().front().first.front()].Counter;
  if (Counter && !Found.empty() && Found.front().Index.asConstant())
    Found.erase(Found.begin());
  if (Counter || !Found.empty())
    Found.insert(Found.begin(), {Base, 1});
  return Found;
}

std::bitset<5> SubscriptReader::causesOf(const Poly &Index) const {
  std::bitset<5> Causes;
  for (const auto &[Symbols, Coefficient] : Index.terms()) {
    if (count_if(Symbols, [&](SymbolId Id) { return Atoms[Id].Counter; }) > 1)
      Causes.set(SubscriptSurvey::ProductOfIndices);
    for (SymbolId Id : Symbols)
      if (!Atoms[Id].Counter)
        Causes.set(Atoms[Id].Cause);
  }
  return Causes;
}

bool SubscriptReader::hasUnitStride(ArrayRef<Dimension> Dimensions, const Loop &L,
                                    int64_t Bytes) const {
  Poly Offset, Stride;
  for (const Dimension &D : Dimensions)
    Offset = Offset + D.Index * D.Stride;
  for (auto [Id, A] : enumerate(Atoms)) {
    Poly Factor = Offset.coefficientOf(Id);
    if (Factor.isZero() || Evolution.isLoopInvariant(Evolution.getSCEV(A.Source), &L) ||
        (!A.Counter && A.Cause == SubscriptSurvey::UnknownSymbol))
      continue;
    // Unoptimized IR reloads `rows[i]` in the inner loop.
    if (auto *Load = dyn_cast<LoadInst>(A.Source);
        Load && Evolution.isLoopInvariant(Evolution.getSCEV(Load->getPointerOperand()), &L))
      continue;
    const auto *Step = counts(Id, L) ? dyn_cast<SCEVConstant>(A.Counter->getOperand(1)) : nullptr;
    if (!Step || Step->getAPInt().getSignificantBits() > 64)
      return false;
    Stride = Stride + Factor * Step->getAPInt().getSExtValue();
  }
  return Stride == Bytes || Stride == -Bytes;
}

void SubscriptReader::count(Instruction &Reference, const Loop &Innermost,
                            SubscriptSurvey &Survey) {
  const DataLayout &Layout = Reference.getDataLayout();
  auto Bytes = int64_t(Layout.getTypeAllocSize(getLoadStoreType(&Reference)).getKnownMinValue());
  SmallVector<Dimension> Dimensions =
      dimensionsOf(getLoadStorePointerOperand(&Reference), Bytes, Layout);
  if (Dimensions.empty())
    return;
  ++Survey.References;
  ++Survey.ByDimensions[std::min(Dimensions.size(), Survey.ByDimensions.size()) - 1];
  Survey.UnitStride += hasUnitStride(Dimensions, Innermost, Bytes);

  size_t Linear = 0;
  for (const Dimension &D : Dimensions) {
    std::bitset<5> Causes = causesOf(D.Index);
    for (auto [Cause, Count] : enumerate(Survey.ByCause))
      Count += Causes[Cause];
    Linear += Causes.none();
    for (const Loop *L = &Innermost; L && Causes.none(); L = L->getParentLoop()) {
      int64_t Size = D.Index.termsWith([&](SymbolId Id) { return counts(Id, *L); }).content();
      ++Survey.ByCoefficient[Size == 0 ? Survey.Zero : Size == 1 ? Survey.Unit : Survey.Larger];
    }
  }
  ++Survey.ByLinearity[Linear == Dimensions.size() ? Survey.Linear
                       : Linear                    ? Survey.PartiallyLinear
                                                   : Survey.Nonlinear];
  bool IsCoupled = false;
  for (const Loop *L = &Innermost; L; L = L->getParentLoop())
    IsCoupled |= count_if(Dimensions, [&](const Dimension &D) {
                   return D.Index.mentions([&](SymbolId Id) { return counts(Id, *L); });
                 }) > 1;
  Survey.Coupled += IsCoupled;
}

static void countDependences(const NestReport &Report, SubscriptSurvey &Survey) {
  if (!Report.Loops.front().Source->getParentLoop()) {
    ++Survey.Nests;
    Survey.ModelledNests += !Report.Refused;
    Survey.StaticNests += Report.HasStaticControl;
  }
  Survey.Pairs += Report.PairsTested;
  for (const IndependentPair &Pair : Report.Independent)
    ++Survey.ClearedBy[size_t(Pair.ProvedBy)];
  DenseSet<std::pair<unsigned, unsigned>> Dependent;
  for (const ReportedDependence &D : Report.Dependences)
    if (D.Basis == ReportedDependence::Subscripts && D.IsPrecise) {
      Dependent.insert(std::minmax(D.From, D.To));
      ++(D.hasConstantDistance() ? Survey.ConstantDistances : Survey.VaryingDistances);
    }
  Survey.ProvedDependent += Dependent.size();
}

void SubscriptSurvey::add(Function &F, FunctionAnalysisManager &Analyses) {
  for (const NestReport &Report : Analyses.getResult<NestAnalysis>(F).reports())
    countDependences(Report, *this);
  const LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  for (const Loop *Outermost : Loops) {
    SubscriptReader Reader(*Outermost, Analyses.getResult<ScalarEvolutionAnalysis>(F));
    for (BasicBlock *Block : Outermost->blocks())
      for (Instruction &I : *Block)
        if (isa<LoadInst, StoreInst>(I))
          Reader.count(I, *Loops.getLoopFor(Block), *this);
  }
}

} // namespace weft
