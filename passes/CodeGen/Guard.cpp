#include "Guard.h"
#include "llvm/Analysis/AliasAnalysis.h"

using namespace llvm;

namespace weft {

void Guard::require(Value *Condition) {
  if (Condition == B.getTrue())
    return;
  BasicBlock *Passed = B.newBlock("weft.passed");
  B.CreateCondBr(Condition, Passed, Failed);
  B.SetInsertPoint(Passed);
}

void Guard::checkLimits(ArrayRef<SymbolId> Parameters) {
  Value *Within = B.getTrue();
  for (SymbolId Id : Parameters) {
    Value *Shifted = B.CreateAdd(B.symbol(Id), B.index(ParameterLimit - 1));
    Within = B.CreateAnd(B.CreateICmpULT(Shifted, B.index(2 * ParameterLimit - 1)), Within);
  }
  require(Within);
}

void Guard::hoistLoads() {
  isl::set Checked;
  for (const HoistedLoad &Load : N.HoistedLoads) {
    if (Load.NeedsContext) {
      isl::set Known = N.Context;
      for (SymbolId Id : parametersOf(N.Context))
        if (!B.isAvailable(N.Symbols[Id].Value))
          Known = Known.project_out_param(parameterId(N.isl(), Id));
      if (Checked.is_null() || !isSubset(Checked, Known)) {
        checkLimits(parametersOf(Known));
        require(B.holds(Checked = Known));
      }
    }
    Value *Address = B.evaluate(Load.Value->Formula, {}, B.getPtrTy());
    Value *Loaded = B.CreateAlignedLoad(Load.Value->Type, Address,
                                        cast<LoadInst>(Load.Value->Source)->getAlign());
    B.Hoisted[Load.Value] = Loaded = B.CreateFreeze(Loaded);
    if (Load.MustEqual)
      require(B.CreateICmpEQ(Loaded, B.CreateFreeze(B.invariant(Load.MustEqual))));
  }
}

void Guard::checkSize(const Threshold &Worthwhile) {
  const Statement *S = Worthwhile.Measured;
  if (!S)
    return;
  // Sizes that wrap here fail the limits later.
  Value *Iterations = B.index(1), *IsWide = B.getTrue();
  Values Counts;
  for (unsigned D = 0; D < S->depth(); ++D) {
    Value *Extent = Counts.emplace_back(B.extentOf(*S, D));
    if (!Worthwhile.IsTime[D])
      Iterations = B.scale(Iterations, Extent);
    if (Worthwhile.Extents[D] > 1)
      IsWide = B.CreateAnd(B.CreateICmpSGE(Extent, B.index(Worthwhile.Extents[D])), IsWide);
  }
  require(B.CreateICmpSGE(Iterations, B.index(Worthwhile.Iterations)));
  for (unsigned D = 0; D < S->depth(); ++D)
    if (Worthwhile.Sections[D] > 1) {
      Value *Section = B.index(1);
      for (auto [Other, Count] : enumerate(Counts))
        Section = Other == D ? Section : B.scale(Section, Count);
      IsWide = B.CreateAnd(B.CreateICmpSGE(Section, B.index(Worthwhile.Sections[D])), IsWide);
    }
  require(IsWide);
}

Value *Guard::checked(Intrinsic::ID Operation, Value *X, Value *Y) {
  Value *Pair = B.CreateBinaryIntrinsic(Operation, X, Y), *Flag = B.CreateExtractValue(Pair, 1);
  Overflowed = Overflowed ? B.CreateOr(Overflowed, Flag) : Flag;
  return B.CreateExtractValue(Pair, 0);
}

Value *Guard::checked(const Poly &P) {
  Value *Sum = nullptr;
  for (const auto &[Symbols, Coefficient] : P.terms()) {
    Value *Product = B.index(Coefficient);
    for (SymbolId Id : Symbols)
      Product = checked(Intrinsic::smul_with_overflow, Product, B.symbol(Id));
    Sum = Sum ? checked(Intrinsic::sadd_with_overflow, Sum, Product) : Product;
  }
  return Sum ? Sum : B.index(0);
}

void Guard::requireNoOverflow() {
  if (Overflowed)
    require(B.CreateNot(std::exchange(Overflowed, nullptr)));
}

void Guard::checkParameters() {
  SmallSetVector<SymbolId, 8> Limited;
  auto AddParametersOf = [&](const isl::set &Set) {
    for (SymbolId Id : parametersOf(Set))
      Limited.insert(Id);
  };
  AddParametersOf(N.Context);
  for (const Statement &S : N.Statements)
    AddParametersOf(S.Domain);
  for (const Array &A : N.Arrays)
    AddParametersOf(A.Cells);
  for (const RangeCheck &Check : N.RangeChecks)
    for (const auto &[Factor, Line] : Check.Terms)
      AddParametersOf(Line);
  for (auto [Id, S] : enumerate(N.Symbols)) {
    if (S.Kind != Symbol::Parameter || !B.isAvailable(S.Value))
      continue;
    if (S.IsLimited)
      Limited.insert(Id);
    if (S.Divisor > 1)
      require(
          B.CreateIsNull(B.CreateSRem(B.CreateFreeze(B.invariant(S.Value)), B.index(S.Divisor))));
  }
  checkLimits(Limited.getArrayRef());
  require(B.holds(N.Context));

  for (const RangeCheck &Check : N.RangeChecks) {
    Range Total{B.index(0), B.index(0)};
    Value *IsUnused = B.getFalse();
    for (const auto &[Factor, Line] : Check.Terms) {
      Range R = B.rangeOf(Line, N.Context);
      Value *IsEmpty = B.CreateICmpSGT(R.Least, R.Most),
            *By = B.CreateSelect(IsEmpty, B.index(0), checked(Factor));
      Value *X = checked(Intrinsic::smul_with_overflow, By, R.Least),
            *Y = checked(Intrinsic::smul_with_overflow, By, R.Most);
      Total.Least = checked(Intrinsic::sadd_with_overflow, Total.Least, B.min(X, Y));
      Total.Most = checked(Intrinsic::sadd_with_overflow, Total.Most, B.max(X, Y));
      IsUnused = B.CreateOr(IsEmpty, IsUnused);
    }
    Value *Fits = B.CreateICmpSGE(Total.Least, B.index(Check.Least));
    require(
        B.CreateOr(B.CreateAnd(Fits, B.CreateICmpSLE(Total.Most, B.index(Check.Most))), IsUnused));
  }
  requireNoOverflow();
}

/// An array that these sizes leave untouched counts as its first cell.
static Range orFirstCell(Builder &B, Range R) {
  Value *IsEmpty = B.CreateICmpSGT(R.Least, R.Most);
  return {B.CreateSelect(IsEmpty, B.index(0), R.Least),
          B.CreateSelect(IsEmpty, B.index(0), R.Most)};
}

Range Guard::subscriptRange(const Array &A, unsigned D) {
  isl::set Line = valuesOf(A.Cells, Poly::symbol(D));
  Range Wide = B.rangeOf(Line, N.Context), Box{};
  if (isl_set_involves_locals(Line.get()) != isl_bool_true || !A.ElementType || A.IsFixed ||
      D < A.Tables.size())
    return Wide;
  // After `i += 4` that range of `i + 3` runs past the array, and into its neighbour in memory.
  // The box around each statement's counters does not.
  for (const Statement &S : N.Statements) {
    std::array<Range, MaxDepth> Counters{};
    for (const Access *X : S.accesses()) {
      if (X->Target != &A)
        continue;
      if (!X->isAffine())
        return Wide;
      Values Low, High;
      for (unsigned C = 0; C < S.depth(); ++C) {
        int64_t Factor = X->Subscripts[D].Row.Coef[C];
        if (Factor != 0 && !Counters[C].Least)
          Counters[C] = orFirstCell(B, B.rangeOf(valuesOf(S.Domain, Poly::symbol(C)), N.Context));
        Range R = Factor != 0 ? Counters[C] : Range{B.index(0), B.index(0)};
        Low.push_back(Factor > 0 ? R.Least : R.Most);
        High.push_back(Factor > 0 ? R.Most : R.Least);
      }
      Value *Least = B.evaluate(X->Subscripts[D].poly(), Low);
      Value *Most = B.evaluate(X->Subscripts[D].poly(), High);
      Box = Box.Least ? Range{B.min(Box.Least, Least), B.max(Box.Most, Most)} : Range{Least, Most};
    }
  }
  return Box.Least ? Range{B.max(Wide.Least, Box.Least), B.min(Wide.Most, Box.Most)} : Wide;
}

Guard::Extent Guard::measure(const Array &A) {
  Extent Result{&A};
  Values Strides, Reaches;
  Value *First = B.index(0), *Length = B.index(A.CellBytes);
  for (unsigned D = 0; D < A.rank(); ++D) {
    Range R = orFirstCell(B, subscriptRange(A, D));
    if (D < A.Tables.size()) {
      Result.Rows.push_back(R);
      continue;
    }
    Value *Stride = Strides.emplace_back(B.evaluate(A.Strides[D]));
    require(B.CreateIsNotNeg(Stride));
    First = checked(Intrinsic::sadd_with_overflow, First,
                    checked(Intrinsic::smul_with_overflow, Stride, R.Least));
    Reaches.push_back(checked(Intrinsic::smul_with_overflow, Stride, B.CreateSub(R.Most, R.Least)));
    Length = checked(Intrinsic::sadd_with_overflow, Length, Reaches.back());
    if (A.IsWritten)
      require(B.CreateOr(B.CreateIsNotNull(Stride), B.CreateICmpEQ(R.Least, R.Most)));
  }
  requireNoOverflow();

  // Different subscripts name different cells if each stride spans all the smaller dimensions.
  for (unsigned D = 0; D < Strides.size() && A.IsWritten; ++D) {
    Value *Inside = B.index(A.CellBytes);
    for (unsigned Other = 0; Other < Strides.size(); ++Other)
      if (Other != D) {
        Value *IsSmaller = B.CreateICmp(Other > D ? CmpInst::ICMP_SLE : CmpInst::ICMP_SLT,
                                        Strides[Other], Strides[D]);
        Inside = B.add(Inside, B.CreateSelect(IsSmaller, Reaches[Other], B.index(0)));
      }
    Value *Spans = B.CreateICmpSLE(Inside, Strides[D]);
    require(B.CreateOr(Spans, B.CreateIsNull(Reaches[D])));
  }
  if (!Strides.empty()) {
    Result.Pitch = Strides.front();
    Result.Width = B.CreateSub(Length, Reaches.front());
  }
  Result.Begin = A.hasTables() ? First : B.add(B.evaluate(A.Base), First);
  Result.End = A.hasTables() ? B.add(First, Length)
                             : checked(Intrinsic::uadd_with_overflow, Result.Begin, Length);
  return Result;
}

static bool areDistinctObjects(const Nest &N, const Array &X, const Array &Y) {
  const Value *A = basePointerOf(N, X), *B = basePointerOf(N, Y);
  return A != B && isa_and_nonnull<GlobalVariable, AllocaInst>(A) &&
         isa_and_nonnull<GlobalVariable, AllocaInst>(B);
}

/// Whether the rows of \p A are a distance apart that no loop runs to, as in a block of a matrix.
static bool hasLeadingDimension(const Array &A) {
  auto Sizes = parametersOf(A.Cells);
  return A.Strides.front().mentions([&](SymbolId Id) { return !is_contained(Sizes, Id); });
}

// Modulo the larger pitch, each array covers one interval of addresses.
Value *Guard::areSideBySide(const Extent &X, const Extent &Y) {
  Value *Pitch = B.max(B.max(X.Pitch, Y.Pitch), B.index(1));
  auto WidthOf = [&](const Extent &E) {
    return B.CreateSelect(B.CreateICmpEQ(E.Pitch, Pitch), E.Width, B.CreateSub(E.End, E.Begin));
  };
  Value *IsFirst = B.CreateICmpULE(X.Begin, Y.Begin), *Distance = B.CreateSub(Y.Begin, X.Begin);
  Value *Gap = B.CreateURem(B.CreateSelect(IsFirst, Distance, B.CreateNeg(Distance)), Pitch);
  Gap = B.CreateSelect(IsFirst, Gap, B.CreateSub(Pitch, Gap));
  Value *StartsAfter = B.CreateICmpULE(WidthOf(X), Gap);
  Value *EndsBefore = B.CreateICmpULE(WidthOf(Y), B.CreateSub(Pitch, Gap));
  return B.CreateAnd(StartsAfter, EndsBefore);
}

void Guard::checkErrno() {
  Value *Errno = nullptr;
  for (const Extent &X : Extents) {
    Type *Cell = X.Of->ElementType;
    if (X.Of->hasTables() || (Cell && !Cell->isIntegerTy()))
      continue;
    if (!Errno)
      Errno = B.CreatePtrToInt(B.errnoAddress(), B.getInt64Ty());
    Value *IsBelow = B.CreateICmpULE(X.End, Errno);
    require(B.CreateOr(IsBelow, B.CreateICmpULE(B.add(Errno, B.index(4)), X.Begin)));
  }
}

void Guard::checkArrays() {
  for (const Array &A : N.Arrays)
    if (!A.IsVariable && !A.Cells.is_null())
      Extents.push_back(measure(A));
  requireNoOverflow();
  if (N.SetsErrno)
    checkErrno();
  for (auto [Index, X] : enumerate(Extents)) {
    Value *Apart = B.getTrue();
    for (const Extent &Y : ArrayRef(Extents).take_front(Index))
      if ((X.Of->IsWritten || Y.Of->IsWritten) && !X.Of->hasTables() && !Y.Of->hasTables() &&
          !areDistinctObjects(N, *X.Of, *Y.Of)) {
        Value *IsBelow = B.CreateICmpULE(X.End, Y.Begin);
        Value *Misses = B.CreateOr(IsBelow, B.CreateICmpULE(Y.End, X.Begin));
        if (X.Pitch && Y.Pitch && (hasLeadingDimension(*X.Of) || hasLeadingDimension(*Y.Of)))
          Misses = B.CreateOr(B.valueIf(B.CreateNot(Misses), [&] { return areSideBySide(X, Y); }),
                              Misses);
        Apart = B.CreateAnd(Misses, Apart);
      }
    require(Apart);
  }
}

} // namespace weft
