#include "Tracer.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace weft {

/// Each walk learns something new; real nests need at most one for each level.
constexpr unsigned MaxWalks = 10;

Tracer::Tracer(Nest &N, Trace &T, const FunctionFacts &Facts, Lessons &Learned,
               const SmallPtrSetImpl<const BasicBlock *> &Inside)
    : N(N), T(T), Facts(Facts), Learned(Learned), Inside(Inside),
      Ints(N, T.Dimensions, Learned, Inside, Facts.Loops, Facts.Dominators),
      Assumed(N, T.Dimensions, Ints), Tests(N, T.Dimensions, Ints, Assumed) {
  Ints.LiveIncoming = [this](PHINode &Phi) {
    Integers::Arrivals Paths;
    if (auto Edges = EdgesInto.find(Phi.getParent()); Edges != EdgesInto.end())
      for (const TraceEdge &Edge : Edges->second)
        Paths.emplace_back(Phi.getIncomingValueForBlock(Edge.Source), Edge.Domain);
    else
      for (Value *Incoming : Phi.incoming_values())
        Paths.emplace_back(Incoming, isl::set());
    return Paths;
  };
  Ints.RowEndOf = [this](LoadInst &End) { return rowEndOf(End); };
  // The answer is remembered for every use, so it must hold throughout the condition's own loop.
  Ints.TruthOf = [this](Value *Condition) {
    const TraceLoop *Loop = Current->Loop;
    while (Loop && (!Loop->Model->Source || Loop->Model->Source->isLoopInvariant(Condition)))
      Loop = Loop->Parent;
    const TraceBlock *Scope = Loop ? Loop->Phases.back().Top.Block : &this->T.Blocks.front();
    Truth Result = IsBounding ? Truth{} : Tests.of(Condition, Scope->Domain);
    return Result.IsAffine ? Result.IfTrue : isl::set();
  };
}

bool Tracer::staysIn(const Scope &S, const BasicBlock *Block) const {
  return S.Source ? S.Source->contains(Block) : Inside.contains(Block);
}

const TraceBlock *Tracer::join(BasicBlock &Block, std::vector<TraceEdge> Edges) {
  TraceBlock Joined{Edges.front().Domain, true, Edges.front().From->Loop,
                    Edges.front().From,   {},   0};
  for (const TraceEdge &Edge : Edges) {
    Joined.Dominator = commonDominator(Joined.Dominator, Edge.From);
    Joined.IsExact &= Edge.isExact();
    Joined.Share += Edge.Share;
  }
  if (Joined.Share == Joined.Dominator->Share) {
    Joined.Domain = Joined.Dominator->Domain;
    Joined.IsExact = Joined.Dominator->IsExact;
  } else {
    for (const TraceEdge &Edge : drop_begin(Edges))
      Joined.Domain = Joined.Domain.unite(Edge.Domain).coalesce();
    Joined.Incoming = Edges;
  }
  const TraceBlock *Result = &T.Blocks.emplace_back(std::move(Joined));
  noteReunion(Result, Edges);
  EdgesInto[&Block] = std::move(Edges);
  return Result;
}

void Tracer::noteReunion(const TraceBlock *Joined, std::vector<TraceEdge> Edges) {
  erase_if(Edges, std::mem_fn(&TraceEdge::isExact));
  if (Edges.size() < 2)
    return;
  const TraceBlock *Fork = Edges.front().From;
  double Share = 0;
  for (const TraceEdge &Edge : Edges) {
    Fork = commonDominator(Fork, Edge.From);
    Share += Edge.Share;
  }
  if (Share != Fork->Share)
    return;
  // The border cases of a table may end in the same block, and are no part of the reunion.
  if (Share != Joined->Share)
    Joined = &T.Blocks.emplace_back(
        TraceBlock{Fork->Domain, Fork->IsExact, Fork->Loop, Fork, {}, Fork->Share});
  T.Reunions.push_back({next(Joined), std::move(Edges)});
}

MaybeRefusal Tracer::walkScope(Scope &S) {
  while (!S.Reached.empty() && !N.Isl.hasFailed()) {
    auto [Block, Edges] = std::move(S.Reached.extract(S.Reached.begin()).mapped());
    const TraceBlock *Here = Current = join(*Block, std::move(Edges));
    Loop *Inner = Facts.Loops.getLoopFor(Block);
    bool StartsLoop = Inner && Inner->getHeader() == Block;
    if (!StartsLoop)
      for (PHINode &Phi : Block->phis())
        Exprs[&Phi] = mergeOf(Phi, Here);
    if (MaybeRefusal Reason = StartsLoop ? walkLoop(S, *Inner, Here) : walkBlock(S, *Block, Here))
      return Reason;
  }
  return N.Isl.hasFailed() ? MaybeRefusal(quotaRefusal()) : std::nullopt;
}

MaybeRefusal Tracer::walkBlock(Scope &S, BasicBlock &Block, const TraceBlock *Here) {
  Walked.insert(&Block);
  for (Instruction &I : make_range(Block.getFirstNonPHIIt(), Block.getTerminator()->getIterator()))
    if (MaybeRefusal Reason = walkInstruction(I, Here))
      return Reason;
  if (T.Refs.size() > MaxAccesses)
    return limitRefusal("loads and stores", MaxAccesses);
  Instruction *End = Block.getTerminator();
  if (MaybeRefusal Reason = checkInstruction(*End, Facts.Library))
    return Reason;
  return branch(S, Block, Here);
}

std::vector<std::pair<BasicBlock *, TraceEdge>> Tracer::edgesFrom(BasicBlock &Block,
                                                                  const TraceBlock *Here) {
  std::vector<std::pair<BasicBlock *, TraceEdge>> Edges;
  auto Add = [&](BasicBlock *To, const Expr *Condition, const isl::set &Where, bool IsAffine) {
    isl::set Domain = Here->Domain.intersect(Where).coalesce();
    if (!Assumed.isImpossible(Domain))
      Edges.emplace_back(To, TraceEdge{Here, &Block, Condition, Domain, IsAffine});
  };
  if (auto *Switch = dyn_cast<SwitchInst>(Block.getTerminator())) {
    isl::set Others = Here->Domain;
    const Expr *IsNoCase = nullptr;
    bool IsAffine = true;
    for (const auto &Case : Switch->cases()) {
      Truth Equal = Tests.equals(Switch->getCondition(), Case.getCaseValue(), Here->Domain);
      const Expr *IsCase =
          N.Exprs.equality(exprOf(Switch->getCondition()), exprOf(Case.getCaseValue()));
      Add(Case.getCaseSuccessor(), IsCase, Equal.IfTrue, Equal.IsAffine);
      IsNoCase = N.Exprs.both(IsNoCase, N.Exprs.negation(IsCase));
      IsAffine &= Equal.IsAffine;
      Others = Others.intersect(Equal.IfFalse);
    }
    // Where the cases are all that there can be, the default is undefined behaviour.
    if (!isa<UnreachableInst>(Switch->getDefaultDest()->front()))
      Add(Switch->getDefaultDest(), IsNoCase, Others, IsAffine);
    return Edges;
  }
  auto &Branch = *cast<BranchInst>(Block.getTerminator());
  if (Branch.getNumSuccessors() == 1 || Branch.getSuccessor(0) == Branch.getSuccessor(1))
    return {{Branch.getSuccessor(0), TraceEdge{Here, &Block, nullptr, Here->Domain}}};
  Truth Taken = Tests.of(Branch.getCondition(), Here->Domain);
  const Expr *Condition = exprOf(Branch.getCondition());
  Add(Branch.getSuccessor(0), Condition, Taken.IfTrue, Taken.IsAffine);
  Add(Branch.getSuccessor(1), N.Exprs.negation(Condition), Taken.IfFalse, Taken.IsAffine);
  // In a loop that never runs neither way is possible, and either will do.
  if (Edges.empty())
    Edges.emplace_back(Branch.getSuccessor(0), TraceEdge{Here, &Block, nullptr, Here->Domain});
  return Edges;
}

/// Whether the iterations of \p Edge are all or none of its block's, by the parameters alone.
static bool isInvariantChoice(const TraceEdge &Edge) {
  isl::set Choice = Edge.Domain.gist(Edge.From->Domain);
  return Edge.IsAffine && Choice.involves_dims(isl::dim::set, 0, dimensions(Choice)).is_false();
}

MaybeRefusal Tracer::branch(Scope &S, BasicBlock &Block, const TraceBlock *Here) {
  Instruction *End = Block.getTerminator();
  if (&Block == S.ExitFrom) {
    if (Here->Share != 1)
      return Refusal{"ControlFlow", "the loop's exit test is skipped on some paths",
                     End->getDebugLoc()};
    S.Exit = next(T.subset(Here, Here->Domain.subtract(S.Continues)));
    BasicBlock *To = End->getSuccessor(End->getSuccessor(0) == S.ExitTo);
    // What follows the test runs in fewer iterations, under the same data conditions.
    const TraceBlock *Rest = S.Loop->ExitsAtLatch
                                 ? Here
                                 : T.subset(Here, Here->Domain.intersect(S.Continues).coalesce());
    return follow(S, To, {Rest, &Block, nullptr, Rest->Domain});
  }

  auto Edges = edgesFrom(Block, Here);
  uint64_t Heaviest = 0;
  for (const auto &[To, Edge] : Edges)
    Heaviest =
        std::max(Heaviest, Edges.size() > 1 && staysIn(S, To) ? Facts.loopWeight(&Block, To) : 0);
  for (auto It = Edges.begin(); It != Edges.end();) {
    const auto &[To, Edge] = *It;
    bool Leaves = !staysIn(S, To);
    bool SkipsLoops = Facts.loopWeight(&Block, To) < Heaviest && isInvariantChoice(Edge);
    bool Dropped = (Leaves || SkipsLoops) && Edge.IsAffine && Assumed.assumeEmpty(Edge.Domain);
    if (auto *Check = dyn_cast<BranchInst>(End); Check && Leaves && !Edge.IsAffine)
      Dropped = Tests.assume(Check->getCondition(), Check->getSuccessor(0) != To, Here->Domain);
    if (Leaves && !Dropped)
      return Refusal{"EarlyExit",
                     "the loop can be left early (by break, return, goto or a failed check), so "
                     "its iterations cannot be reordered; test for that before the loop",
                     End->getDebugLoc()};
    It = Dropped ? Edges.erase(It) : It + 1;
  }
  if (Edges.empty())
    return Refusal{"ControlFlow", "no way leads on from this branch", End->getDebugLoc()};
  // Shares halve at each branch, and must stay exact in a double.
  if (Here->Share < 0x1p-40)
    return limitRefusal("nested branches", 40);
  double Left = Here->Share;
  for (auto &[To, Edge] : Edges) {
    if (Edges.size() == 1)
      Edge = {Here, &Block, nullptr, Here->Domain};
    else
      T.Conditions.push_back(Edge.Condition);
    Edge.Share = &Edge == &Edges.back().second ? Left : Left / 2;
    Left -= Edge.Share;
    if (MaybeRefusal Reason = follow(S, To, Edge))
      return Reason;
  }
  return std::nullopt;
}

MaybeRefusal Tracer::follow(Scope &S, BasicBlock *To, TraceEdge Edge) {
  if (S.Source && To == S.Source->getHeader()) {
    S.BackEdges.push_back(std::move(Edge));
    return std::nullopt;
  }
  unsigned Position = Facts.Position.lookup(To);
  if (!staysIn(S, To) || Position <= Facts.Position.lookup(Edge.Source))
    return Refusal{"ControlFlow", "a jump leads out of, or into the middle of, an inner loop",
                   Edge.Source->getTerminator()->getDebugLoc()};
  auto &[Block, Edges] = S.Reached[Position];
  Block = To;
  Edges.push_back(std::move(Edge));
  return std::nullopt;
}

MaybeRefusal Tracer::findLiveOuts() {
  // No value of the region dominates a block before it, so none is used beyond such a block.
  unsigned Start = Facts.Position.lookup(N.Where.Loops.front()->getHeader());
  SmallPtrSet<const BasicBlock *, 32> Later;
  SmallVector<const BasicBlock *> Work{N.Where.ExitTo};
  while (!Work.empty())
    if (const BasicBlock *Block = Work.pop_back_val();
        Facts.Position.lookup(Block) > Start && Later.insert(Block).second) {
      if (Inside.contains(Block))
        return Refusal{"ControlFlow", "a jump leads back to between the loops"};
      append_range(Work, successors(Block));
    }
  auto IsUsedLater = [&](const Use &U) {
    const auto *User = cast<Instruction>(U.getUser());
    const auto *Phi = dyn_cast<PHINode>(User);
    if (!Phi)
      return Later.contains(User->getParent());
    return Later.contains(Phi->getIncomingBlock(U)) ||
           (Phi->getParent() == N.Where.ExitTo && Phi->getIncomingBlock(U) == N.Where.ExitFrom);
  };
  for (BasicBlock *Block : Walked)
    for (Instruction &I : *Block)
      if (any_of(I.uses(), IsUsedLater) && Facts.Dominators.dominates(Block, N.Where.ExitFrom))
        N.LiveOuts.push_back({&I, exprOf(&I)});
  return std::nullopt;
}

/// Whether \p Block, if it runs at all, runs in the first iteration of each loop around it.
static bool runsAtOnce(const TraceBlock &Block, const Conditions &Tests) {
  isl::set First = Block.Domain;
  for (const TraceLoop *L = Block.Loop; L; L = L->Parent)
    First = First.intersect(Tests.whereNonNegative(L->Start - Poly::symbol(L->Model->Depth)));
  return isSubset(Block.Domain.params(), First.params());
}

void Tracer::settleHoistedLoads() {
  // A load that waits for a later iteration is safe only once the guard knows the bounds, and the
  // text may read those after it, at the end of the loop.
  ptrdiff_t Early = 0;
  for (Ref &Read : T.Refs) {
    const Expr *Value = Read.Stored ? nullptr : Ints.HoistedAs.lookup(Read.Source);
    if (!Value || !Ints.isInvariant(Read.Address))
      continue;
    // In a loop of several phases, one load has a value for each.
    Value = N.Exprs.get({.Kind = Expr::Hoisted, .Type = Read.Type, .Formula = Read.Address});
    if (!Ints.StandIns.contains(Value))
      continue;
    bool IsSwapped = Learned.SwappedCells.contains(Read.Address);
    Read.IsFixed = !IsSwapped;
    auto Known = find_if(N.HoistedLoads, [&](const HoistedLoad &H) { return H.Value == Value; });
    auto &Load = *cast<LoadInst>(Read.Source);
    bool IsAlwaysSafe = isDereferenceableAndAlignedPointer(Load.getPointerOperand(), Read.Type,
                                                           Load.getAlign(), N.layout());
    isl::set Performed = Read.Where.Block->Domain.params();
    bool IsOverwritten = !IsSwapped && any_of(T.Refs, [&](const Ref &Write) {
      Poly Base = pointerPart(N, Read.Address);
      return Write.Stored && Write.Type == Read.Type && pointerPart(N, Write.Address) == Base &&
             (Write.Address == Read.Address || !(Read.Address - Base).asConstant() ||
              Read.Address == Base);
    });
    if (IsOverwritten && suspectSwaps(Read))
      return;
    if (Known != N.HoistedLoads.end() && !IsOverwritten)
      continue;
    if (IsOverwritten || (!IsAlwaysSafe && !Read.Where.Block->IsExact) ||
        (!IsAlwaysSafe && !Assumed.assumeEmpty(Performed.complement()))) {
      Learned.WalkAgain |= Learned.Unhoistable.insert(&Load).second;
      continue;
    }
    bool IsEarly = runsAtOnce(*Read.Where.Block, Tests);
    N.HoistedLoads.insert(IsEarly ? N.HoistedLoads.begin() + Early++ : N.HoistedLoads.end(),
                          {Value, !IsAlwaysSafe, Ints.StandIns.lookup(Value)});
  }
  // A load on a path that the walk dropped has no place in the guard.
  for (const auto &[Load, Value] : Ints.HoistedAs)
    if (none_of(N.HoistedLoads, [&](const HoistedLoad &H) { return H.Value == Value; }) &&
        !Ints.StandIns.lookup(Value))
      Learned.WalkAgain |= Learned.Unhoistable.insert(Load).second;
}

MaybeRefusal Tracer::run(Loop &First, Loop &Last) {
  LastLoop = &Last;
  const TraceBlock *Entry = Current =
      &T.Blocks.emplace_back(TraceBlock{universe(N.isl(), T.Dimensions)});
  Scope Outermost;
  Outermost.Reached[0] = {First.getHeader(),
                          {TraceEdge{Entry, N.Where.EntryFrom, nullptr, Entry->Domain}}};
  if (MaybeRefusal Reason = walkScope(Outermost))
    return Reason;
  if (!T.End.Block || T.End.Block->Share != 1 || !T.End.Block->IsExact)
    return Refusal{"ControlFlow", "the loops do not always run one after the other"};
  if (!Learned.IsLiteral)
    learnRowLengths();
  if (MaybeRefusal Reason = findLiveOuts())
    return Reason;
  N.Blocks.assign(Walked.begin(), Walked.end());
  N.SetsErrno = ErrnoValues != 0;
  T.OrdersEffects = popcount(ErrnoValues) > 1;
  findTableEntries(nullptr);
  T.UsualValues = Ints.UsualValues;
  for (const auto &[Cell, Value] : Ints.EarlierLoads)
    T.EarlierLoads[Value] = Cell.first;
  checkSwaps();
  if (SwapsAreFollowed)
    settleHoistedLoads();
  settleRowEnds();
  if (!Assumed.allowsLargeSizes())
    return Refusal{"NoGain", "the nest runs only at small sizes"};
  return std::nullopt;
}

/// The blocks on paths from the start of \p First to the end of \p Last.
static SmallPtrSet<const BasicBlock *, 32> blocksBetween(const Loop &First, const Loop &Last,
                                                         const FunctionFacts &Facts) {
  SmallPtrSet<const BasicBlock *, 32> Inside(First.block_begin(), First.block_end());
  SmallVector<const BasicBlock *> Work(Last.blocks());
  while (!Work.empty())
    if (const BasicBlock *Block = Work.pop_back_val();
        Facts.Position.lookup(Block) > Facts.Position.lookup(First.getHeader()) &&
        Inside.insert(Block).second)
      append_range(Work, predecessors(Block));
  return Inside;
}

MaybeRefusal traceRegion(Nest &N, Trace &T, Loop &First, Loop &Last, const FunctionFacts &Facts,
                         bool IsLiteral) {
  if (N.layout().getPointerSizeInBits() != 64)
    return Refusal{"Target", "only 64-bit targets are supported"};
  N.Where.EntryFrom = First.getLoopPredecessor();
  if (!N.Where.EntryFrom || !isa<BranchInst, SwitchInst>(N.Where.EntryFrom->getTerminator()) ||
      count(successors(N.Where.EntryFrom), First.getHeader()) != 1)
    return Refusal{"ControlFlow", "the loop is entered from several places"};

  SmallPtrSet<const BasicBlock *, 32> Inside = blocksBetween(First, Last, Facts);
  unsigned Dimensions = 0, Size = 0;
  for (const BasicBlock *Block : Inside) {
    unsigned Depth = Facts.Loops.getLoopDepth(Block) + 1 - First.getLoopDepth();
    if (Depth > MaxDepth)
      return limitRefusal("nested loops", MaxDepth);
    bool Copies = any_of(*Block, [](const Instruction &I) { return isa<MemIntrinsic>(I); });
    Dimensions = std::max(Dimensions, std::min(MaxDepth, Depth + (Copies ? 3 : 0)));
    Size += Block->sizeWithoutDebug();
  }
  if (Size > MaxInstructions)
    return limitRefusal("instructions", MaxInstructions);

  Lessons Learned;
  Learned.IsLiteral = IsLiteral;
  for (unsigned Walk = 0; Walk < MaxWalks; ++Walk) {
    T = Trace();
    T.Dimensions = Dimensions;
    N.Loops.clear();
    N.LiveOuts.clear();
    N.HoistedLoads.clear();
    N.EqualLengths.clear();
    N.Where.Loops.resize(1);
    Learned.WalkAgain = false;
    MaybeRefusal Reason = Tracer(N, T, Facts, Learned, Inside).run(First, Last);
    if (!Learned.WalkAgain || N.Isl.hasFailed())
      return Reason;
  }
  return Refusal{"Bound", "the loop's counters and pointers could not be followed"};
}

} // namespace weft
