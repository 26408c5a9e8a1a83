#include "Tracer.h"
#include "weft/Support/SourceNames.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft {

constexpr int64_t CounterLimit = int64_t(1) << 32;

static Refusal boundRefusal(const Loop &L) {
  std::string Name = findLoopName(L);
  return {"Bound",
          "the trip count of " + (Name.empty() ? "this loop" : "loop '" + Name + "'") +
              " is not known when it starts; give it a constant step and a bound that is a sum "
              "of sizes and outer counters",
          L.getStartLoc()};
}

/// Whether \p Block goes straight to a throw, an abort or the like.
static bool isDeadEnd(const BasicBlock *Block) {
  for (unsigned Steps = 0; Block && Steps < 8; ++Steps) {
    if (isa<UnreachableInst>(Block->getTerminator()))
      return true;
    const auto *Invoke = dyn_cast<InvokeInst>(Block->getTerminator());
    Block = Invoke ? Invoke->getNormalDest() : Block->getUniqueSuccessor();
  }
  return false;
}

/// Whether nothing but phis lies between the exit test in \p From and the next iteration.
static bool endsIteration(const Loop &L, const BasicBlock *From) {
  const BasicBlock *Next = *find_if(successors(From), [&](auto *To) { return L.contains(To); });
  while (Next && Next != L.getHeader() && Next->getFirstNonPHIIt()->isTerminator() &&
         none_of(L, [&](const Loop *Inner) { return Inner->contains(Next); }))
    Next = Next->getSingleSuccessor();
  return Next == L.getHeader();
}

MaybeRefusal Tracer::findExit(Scope &S) {
  Loop &L = *S.Source;
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  erase_if(Exits, [&](const Loop::Edge &Exit) {
    return !L.getLoopLatch() || !isa<BranchInst>(Exit.first->getTerminator()) ||
           isDeadEnd(Exit.second) || Facts.Loops.getLoopFor(Exit.first) != &L;
  });
  // Jump threading copies the test onto the paths that skip inner loops, which the walk drops.
  auto Rank = [&](const Loop::Edge &Exit) -> std::pair<int, size_t> {
    if (Facts.Dominators.dominates(Exit.first, L.getLoopLatch()))
      return {2, Exit.first == L.getLoopLatch()};
    return {endsIteration(L, Exit.first), count_if(L, [&](const Loop *Inner) {
              return Facts.Dominators.dominates(Inner->getHeader(), Exit.first);
            })};
  };
  const auto *Best = std::ranges::max_element(Exits, {}, Rank);
  if (Best == Exits.end() || Rank(*Best) <= std::pair<int, size_t>(1, 0))
    return boundRefusal(L);
  std::tie(S.ExitFrom, S.ExitTo) = *Best;
  S.Loop->ExitsAtLatch = endsIteration(L, S.ExitFrom);
  return std::nullopt;
}

/// \p Next minus \p Phi, where that is a sum of values from outside \p L.
std::optional<Integer> Tracer::stepOf(Value *Next, PHINode &Phi, const Loop &L, unsigned Nesting) {
  if (Next == &Phi)
    return Integer{0, true, true};
  auto *I = dyn_cast<Instruction>(Next);
  if (!I || Facts.Loops.getLoopFor(I->getParent()) != &L || Nesting > 6)
    return std::nullopt;
  // leavePhase checks the step on every path, so one path is enough here.
  if (auto *Merge = dyn_cast<PHINode>(I)) {
    if (I->getParent() == L.getHeader())
      return std::nullopt;
    // On a path that only the first iteration takes, LLVM has put a constant.
    auto *Sum = find_if(Merge->incoming_values(), [&](Value *V) { return !L.isLoopInvariant(V); });
    auto Step = Sum == Merge->op_end() ? std::nullopt : stepOf(*Sum, Phi, L, Nesting + 1);
    return transformOptional(Step, [](const Integer &X) { return Integer{X.Value}; });
  }
  bool IsSum = I->getOpcode() == Instruction::Add || I->getOpcode() == Instruction::Sub;
  if (!IsSum && !isa<GetElementPtrInst>(I))
    return std::nullopt;
  unsigned Moving = I->getOpcode() == Instruction::Add && L.isLoopInvariant(I->getOperand(0));
  for (const Use &Operand : I->operands())
    if (Operand.getOperandNo() != Moving && !L.isLoopInvariant(Operand))
      return std::nullopt;
  std::optional<Integer> Step = stepOf(I->getOperand(Moving), Phi, L, Nesting + 1);
  if (!Step)
    return std::nullopt;
  Ints.define(I->getOperand(Moving), *Step);
  Ints.forget(I);
  Step = Ints.of(I);
  Ints.forget(I);
  Ints.forget(I->getOperand(Moving));
  // The flags say that each sum is exact, and so by induction the phi is.
  return Step;
}

/// The iterations after which \p Phi is back at its first value, as when buffers swap; else 1.
static unsigned periodOf(PHINode &Phi, const Loop &L) {
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  if (match(Next, m_Xor(m_Specific(&Phi), m_ConstantInt())) ||
      match(Next, m_Sub(m_ConstantInt(), m_Specific(&Phi))))
    return 2;
  for (unsigned Period = 2; Period <= 3; ++Period) {
    auto *Other = dyn_cast<PHINode>(Next);
    if (!Other || Other == &Phi || Other->getParent() != L.getHeader())
      break;
    if ((Next = Other->getIncomingValueForBlock(L.getLoopLatch())) == &Phi)
      return Period;
  }
  return 1;
}

std::vector<Tracer::HeaderPhi> Tracer::classifyPhis(Loop &L) {
  std::vector<HeaderPhi> Phis;
  for (PHINode &Phi : L.getHeader()->phis()) {
    HeaderPhi &H = Phis.emplace_back(HeaderPhi{&Phi, mergeOf(Phi, Current)});
    SmallVector<Value *> Entering(make_first_range(Ints.LiveIncoming(Phi)));
    if (!Integers::isModelled(Phi.getType()) || Learned.Irregular.contains(&Phi) ||
        !all_equal(Entering))
      continue;
    Integer Start = Ints.of(Entering.front());
    std::optional<Integer> Step = stepOf(Phi.getIncomingValueForBlock(L.getLoopLatch()), Phi, L, 0);
    if (auto Hint = Learned.Steps.find(&Phi); !Step && Hint != Learned.Steps.end())
      Step = Integer{Hint->second};
    unsigned Period = L.isInnermost() ? 1 : periodOf(Phi, L);
    if (!Step && Phi.getType()->isPointerTy() && !Current->Loop && !Learned.SwappedCells.empty())
      Period = Learned.Periods.lookup(&L);
    if (Period > 1)
      Learned.Periods.try_emplace(&L, Period);
    if (!Step && (Period > 1 || Ints.looksInvariant(&Phi, L)))
      Step = Integer{0, Period == 1, Period == 1};
    if (!Step || Ints.has(Step->Value, Symbol::Opaque) || Ints.has(Step->Value, Symbol::Derived))
      continue;
    Start.IsSigned &= Step->IsSigned;
    Start.IsUnsigned &= Step->IsUnsigned;
    Start.addNeeds(*Step);
    H.Start = Start;
    H.Step = Step->Value;
    H.Rotates = Period > 1;
  }
  for (HeaderPhi &H : Phis)
    if (!H.Start && Integers::isModelled(H.Phi->getType()) && !Learned.Irregular.contains(H.Phi))
      followLeader(H, Phis, L);
  return Phis;
}

/// For `i + 1 < n` LLVM counts i + 1, and i is a phi that takes its value one iteration late.
void Tracer::followLeader(HeaderPhi &H, ArrayRef<HeaderPhi> Phis, const Loop &L) {
  Value *Next = H.Phi->getIncomingValueForBlock(L.getLoopLatch());
  const auto *Leader = find_if(Phis, [&](const HeaderPhi &X) { return X.Phi == Next; });
  SmallVector<Value *> Entering(make_first_range(Ints.LiveIncoming(*H.Phi)));
  if (Leader == Phis.end() || !Leader->Start || Leader->Rotates || !all_equal(Entering))
    return;
  Integer Start = Ints.of(Entering.front());
  if (Start.Value + Leader->Step != Leader->Start->Value)
    return;
  Start.IsSigned &= Leader->Start->IsSigned;
  Start.IsUnsigned &= Leader->Start->IsUnsigned;
  Start.addNeeds(*Leader->Start);
  H.Start = Start;
  H.Step = Leader->Step;
}

/// Makes the counter equal a source variable where one steps by 1, so that subscripts and
/// distances read as they do in the source. Returns the number of iterations done.
Poly Tracer::chooseCounter(TraceLoop &Loop, ArrayRef<HeaderPhi> Phis) {
  Poly Counter = Poly::symbol(Loop.Model->Depth);
  if (Loop.Model->Period > 1)
    return Counter * Loop.Model->Period;
  const HeaderPhi *Best = nullptr;
  // With a start such as max(n - k, 0), no other induction variable would be a plain sum. A
  // position that runs on from row to row would make a thin band of a rectangle.
  auto Rank = [&](const HeaderPhi &H) {
    return std::tuple(Ints.isIndex(H.Start->Value), Ints.varyingPart(H.Start->Value).content() <= 1,
                      H.Phi->getType()->getIntegerBitWidth(), H.Phi->getNumUses());
  };
  for (const HeaderPhi &H : Phis)
    if (H.Start && H.Phi->getType()->isIntegerTy() && (H.Step == 1 || H.Step == -1) &&
        Ints.isAffine(H.Start->Value) && (!Best || Rank(H) > Rank(*Best)))
      Best = &H;
  if (Best) {
    Loop.Start = Best->Start->Value * Best->Step - Learned.Windows.lookup(Loop.Model->Source);
    Loop.Model->CountsDown = Best->Step == -1;
  }
  return Counter - Loop.Start;
}

/// Starts the walk again if \p Loop slides with an outer counter while its \p Trips stay the same.
/// Counted from that counter, it is a filter's loop like any other.
void Tracer::noteTrips(const TraceLoop &Loop, const Poly &Trips) {
  Poly Slide = Ints.varyingPart(Ints.usual(Loop.Start));
  bool IsWindow = Ints.isInvariant(Ints.usual(Trips)) && !Learned.IsLiteral;
  if (IsWindow && Ints.isIndex(Slide) && Slide.degree() == 1 && Slide.terms().size() == 1 &&
      Slide.content() == 1)
    Learned.WalkAgain |= Learned.Windows.try_emplace(Loop.Model->Source, Slide).second;
  Assumed.noteSizes(Learned.Windows.contains(Loop.Model->Source) ? Ints.usual(Trips) : Trips);
}

/// Sets S.Continues from the exit test, and returns the iterations in which this phase starts.
OrRefusal<isl::set> Tracer::boundPhase(Scope &S, const isl::set &Entered, bool IsFirst,
                                       std::optional<Poly> &Last) {
  SaveAndRestore Bounding(IsBounding, true);
  auto &Branch = *cast<BranchInst>(S.ExitFrom->getTerminator());
  SymbolId Counter = S.Loop->Model->Depth;
  int64_t Period = S.Loop->Model->Period;
  std::vector<ExitTest> Exits;
  if (!Tests.findExitTests(Branch.getCondition(), Branch.getSuccessor(0) != S.ExitTo, Counter,
                           Exits))
    return boundRefusal(*S.Source);

  isl::set AtStart =
      Entered.intersect(Tests.whereNonNegative(S.Loop->Start - Poly::symbol(Counter)));
  isl::set Runs = Entered;
  S.Continues = universe(N.isl(), T.Dimensions);
  for (const ExitTest &Exit : Exits) {
    noteTrips(*S.Loop, Exit.Slack.Value.substitute(Counter, S.Loop->Start));
    int64_t Step = Exit.Step / Period;
    Poly Slack = Exit.Slack.Value + (Exit.IsEquality ? Exit.Step - Step : 0);
    // An iteration runs if the one before it passed the test.
    isl::set Passed = Tests.whereNonNegative(Slack + Step);
    if (Exit.IsEquality && IsFirst) {
      isl::pw_aff Left = Ints.toFunction(Slack).mod(isl::val(N.isl(), Step));
      isl::set Missed = AtStart.subtract(Passed.intersect(Left.eq_set(Ints.toFunction(0))));
      if (!Assumed.assumeEmpty(Missed))
        return boundRefusal(*S.Source);
    }
    Runs = Runs.intersect(Passed);
    S.Continues = S.Continues.intersect(Tests.whereNonNegative(Slack));
    if (Poly Room = Slack + Poly::symbol(Counter) * Step + Step;
        Exits.size() == 1 && Period == 1 && Room.content() % Step == 0)
      Last = Room.dividedBy(Step);
  }
  // The first iteration always runs. Usually a branch before the loop has made the same test.
  if (IsFirst && !Assumed.assumeEmptyIfUsual(AtStart.subtract(Runs))) {
    Runs = Runs.unite(AtStart);
    Last.reset();
  }
  Runs = Runs.coalesce();
  Poly Value = Poly::symbol(Counter);
  isl::set Huge = Tests.whereNonNegative(Value - CounterLimit)
                      .unite(Tests.whereNonNegative(Value * -1 - CounterLimit));
  if (!Assumed.assumeEmpty(Runs.intersect(Huge)) ||
      !all_of(Exits, [&](const ExitTest &Exit) { return Assumed.satisfy(Exit.Slack, Runs); }))
    return boundRefusal(*S.Source);
  return Runs;
}

void Tracer::enterPhase(Scope &S, MutableArrayRef<HeaderPhi> Phis, const Poly &Iteration) {
  for (BasicBlock *Block : S.Source->blocks()) {
    EdgesInto.erase(Block);
    for (Instruction &I : *Block)
      Ints.forget(&I);
  }
  for (HeaderPhi &H : Phis) {
    if (!Integers::isModelled(H.Phi->getType()))
      continue;
    if (!H.Start) {
      H.Current = Ints.opaque(H.Phi);
    } else if (!H.Rotates || S.Loop->Phases.empty()) {
      H.Current = *H.Start;
      H.Current.Value = H.Start->Value + H.Step * Iteration;
    }
    Ints.define(H.Phi, H.Current);
  }
}

/// The exit test is read before the paths that merge into a counter's next value, so that value is
/// guessed from the step. leavePhase checks it.
SmallVector<Value *> Tracer::guessNextValues(const Loop &L, ArrayRef<HeaderPhi> Phis) {
  SmallVector<Value *> Guessed;
  for (const HeaderPhi &H : Phis) {
    auto *Next = dyn_cast<PHINode>(H.Phi->getIncomingValueForBlock(L.getLoopLatch()));
    if (!H.Start || H.Step.isZero() || !Next || !L.contains(Next) ||
        Next->getParent() == L.getHeader())
      continue;
    Ints.define(Next, {H.Current.Value + H.Step, false, false, H.Current.Needs});
    Guessed.push_back(Next);
  }
  return Guessed;
}

void Tracer::leavePhase(Scope &S, MutableArrayRef<HeaderPhi> Phis, bool IsLast) {
  for (HeaderPhi &H : Phis) {
    Value *Next = H.Phi->getIncomingValueForBlock(S.Source->getLoopLatch());
    if (H.Carried)
      T.Pending[H.Carried->Tag].Values.push_back(exprOf(Next));
    bool MayAdvance = !S.Source->isInnermost() && !Learned.Irregular.contains(H.Phi) &&
                      !Learned.Steps.contains(H.Phi) && Integers::isModelled(H.Phi->getType());
    if (!H.Start && !MayAdvance)
      continue;
    Integer After = Ints.of(Next);
    // Each use of an induction variable carries the needs of its start and step.
    if (H.Start && !H.Rotates)
      erase_if(After.Needs,
               [&](const RangeNeed &Need) { return is_contained(H.Start->Needs, Need); });
    bool Holds = Assumed.satisfy(After, S.Loop->Phases.back().Bottom.Block->Domain);
    Poly Step = After.Value - H.Current.Value;
    if (!H.Start) {
      if (Holds && Ints.isInvariant(Step))
        Learned.WalkAgain |= Learned.Steps.try_emplace(H.Phi, Step).second;
    } else if (Holds && H.Rotates && !IsLast) {
      H.Current = After;
    } else if (!Holds || (H.Rotates ? After.Value != H.Start->Value : Step != H.Step)) {
      Learned.WalkAgain |= Learned.Irregular.insert(H.Phi).second;
    }
  }
}

void Tracer::defineExitValues(const TraceLoop &Loop, const std::optional<Poly> &Last,
                              MapVector<Instruction *, std::vector<const Expr *>> &Values) {
  SymbolId Counter = Loop.Model->Depth;
  auto IsFinal = [&](const Poly &P) {
    // A flat loop that became rows has an inner counter too, which ends with it.
    return !Ints.has(P, Symbol::Derived) && (Last || P.coefficientOf(Counter).isZero()) &&
           !P.mentions([&](SymbolId Id) { return Id > Counter && Id < MaxDepth; });
  };
  std::vector<std::pair<Instruction *, std::optional<Integer>>> Finals;
  for (auto &[I, PerPhase] : Values) {
    std::optional<Integer> X;
    if (Integers::isModelled(I->getType()) && Loop.Phases.size() == 1)
      X = Ints.of(I);
    // An opaque symbol from outside the loop keeps its value: a pointer that rows advance.
    auto IsInner = [&](SymbolId Id) {
      auto Source = Ints.OpaqueValues.find(Id);
      return Source != Ints.OpaqueValues.end() &&
             Loop.Model->Source->contains(cast<Instruction>(Source->second));
    };
    if (X && (X->Value.mentions(IsInner) || !IsFinal(X->Value) ||
              !Assumed.satisfy(*X, Loop.Phases.front().Exit.Block->Domain)))
      X.reset();
    if (X)
      X = Integer{X->Value.substitute(Counter, Last.value_or(0)), X->IsSigned, X->IsUnsigned};
    Finals.emplace_back(I, X);
  }
  for (auto &[I, X] : Finals) {
    std::vector<const Expr *> &PerPhase = Values[I];
    if (X && Ints.isIndex(X->Value))
      Exprs[I] = Ints.indexOf(X->Value, I->getType());
    else if (!all_equal(PerPhase) || !PerPhase.front()->IsInvariant)
      Exprs[I] = T.addPending(N,
                              {.Kind = PendingValue::Exit,
                               .Where = Loop.After,
                               .Source = I,
                               .Values = PerPhase,
                               .Loop = &Loop},
                              I->getType());
    if (!Integers::isModelled(I->getType()))
      continue;
    Ints.define(I, X ? *X : Ints.opaque(I));
    // After the loop, the address that a load had in it means nothing.
    if (!X)
      Examined.insert(N.Symbols.size() - 1);
  }
}

TraceLoop &Tracer::addLoop(Loop *Source, const TraceBlock *Before) {
  TraceLoop &Loop = T.Loops.emplace_back();
  Loop.Parent = Before->Loop;
  Loop.Model = &N.Loops.emplace_back(NestLoop{unsigned(N.Loops.size()), Before->depth(),
                                              Loop.Parent ? Loop.Parent->Model : nullptr, Source});
  Loop.Before = next(Before);
  return Loop;
}

MaybeRefusal Tracer::walkLoop(Scope &Outer, Loop &L, const TraceBlock *Before) {
  Scope S{&L, &addLoop(&L, Before)};
  TraceLoop &Loop = *S.Loop;
  if (MaybeRefusal Reason = findExit(S))
    return Reason;

  std::vector<HeaderPhi> Phis = classifyPhis(L);
  unsigned Period = Loop.Model->Period = std::max(1U, Learned.Periods.lookup(&L));
  Ints.Counted[Loop.Model->Depth] = &L;
  Poly Iteration = chooseCounter(Loop, Phis);
  isl::set Entered = Before->Domain.intersect(
      Tests.whereNonNegative(Poly::symbol(Loop.Model->Depth) - Loop.Start));

  std::optional<Poly> Last;
  MapVector<Instruction *, std::vector<const Expr *>> ExitValues;
  for (unsigned Phase = 0; Phase < Period; ++Phase) {
    enterPhase(S, Phis, Iteration + Phase);
    SmallVector<Value *> Guessed = guessNextValues(L, Phis);
    OrRefusal<isl::set> Domain = boundPhase(S, Entered, Phase == 0, Last);
    for (Value *Next : Guessed)
      Ints.forget(Next);
    if (!Domain)
      return Domain.refusal();
    Current = &T.Blocks.emplace_back(TraceBlock{*Domain, Before->IsExact, &Loop, Before});
    if (std::optional<Poly> Cell = Last ? foldIntoRows(S, *Last) : std::nullopt) {
      enterPhase(S, Phis, *Cell);
      Last.reset();
    }
    Loop.Phases.push_back({next(Current), {}, {}});
    for (HeaderPhi &H : Phis)
      defineHeaderPhi(H, Loop);

    S.BackEdges.clear();
    if (MaybeRefusal Reason = walkBlock(S, *L.getHeader(), Current))
      return Reason;
    if (MaybeRefusal Reason = walkScope(S))
      return Reason;
    if (S.BackEdges.size() != 1 || !S.Exit.Block)
      return boundRefusal(L);
    Loop.Phases.back().Exit = S.Exit;
    Loop.Phases.back().Bottom = next(Current = S.BackEdges.front().From);
    for (BasicBlock *Block : L.blocks())
      for (Instruction &I : *Block)
        if (any_of(I.users(), [&](User *U) { return !L.contains(cast<Instruction>(U)); }) &&
            Facts.Dominators.dominates(Block, S.ExitFrom))
          ExitValues[&I].push_back(exprOf(&I));
    leavePhase(S, Phis, Phase + 1 == Period);
    if (Period > 1)
      findTableEntries(&L);
  }

  closeCountingLoops(Current, &Loop);
  TraceBlock &After = T.Blocks.emplace_back(
      TraceBlock{Before->Domain, Before->IsExact, Outer.Loop, Before, {}, Before->Share});
  Loop.After = next(&After);
  defineExitValues(Loop, Last, ExitValues);
  Current = &After;
  if (!Outer.Source && &L != N.Where.Loops.front())
    N.Where.Loops.push_back(&L);
  if (&L != LastLoop)
    return follow(Outer, S.ExitTo, {&After, S.ExitFrom, nullptr, After.Domain, true, After.Share});
  std::tie(N.Where.ExitFrom, N.Where.ExitTo) = std::pair(S.ExitFrom, S.ExitTo);
  T.End = next(&After);
  return std::nullopt;
}

void Tracer::defineHeaderPhi(HeaderPhi &H, const TraceLoop &Loop) {
  if (H.Start && Ints.isIndex(H.Current.Value) && Assumed.satisfy(H.Current, Current->Domain) &&
      !H.Carried) {
    Exprs[H.Phi] = Ints.indexOf(H.Current.Value, H.Phi->getType());
    return;
  }
  CarriesCounter |= H.Start && Ints.isIndex(H.Current.Value);
  if (!H.Carried && Loop.Phases.size() > 1)
    Learned.WalkAgain |= Learned.Irregular.insert(H.Phi).second;
  const Expr *Value = T.addPending(N,
                                   {.Kind = PendingValue::Carried,
                                    .Where = Loop.Phases.back().Top,
                                    .Source = H.Phi,
                                    .Values = {H.Initial},
                                    .Loop = &Loop,
                                    .FirstPhase = H.Carried},
                                   H.Phi->getType());
  Exprs[H.Phi] = Value;
  if (!H.Carried)
    H.Carried = Value;
}

} // namespace weft
