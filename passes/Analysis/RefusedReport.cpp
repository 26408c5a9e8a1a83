// What can be said of a loop that has no model: the variables that it carries, and the pairs of
// accesses that alias analysis cannot keep apart.
#include "Reporting.h"
#include "weft/Support/SourceNames.h"

using namespace llvm;

namespace weft {

/// The list grows with the square of this, and past it nobody would read on.
constexpr size_t MaxListedAccesses = 64;

static std::string nameOfAccess(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (Call)
    return StringRef(calleeName(*Call)).trim('\'').str() + "()";
  const Value *Pointer = getLoadStorePointerOperand(&I);
  std::string Name = findArrayName(I, Pointer ? getUnderlyingObject(Pointer) : nullptr);
  return Name.empty() ? "memory" : Name;
}

/// Every byte that \p I may touch in any iteration. Scoped no-alias tags hold only within one.
static std::optional<MemoryLocation> reachOf(const Instruction &I, const Loop &L) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || I.isVolatile() || I.isAtomic())
    return std::nullopt;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/20);
  // Alias analysis compares two values of one iteration, which says nothing of one that changes.
  if (Objects.size() != 1 || !L.isLoopInvariant(Objects.front()))
    return std::nullopt;
  AAMDNodes Tags;
  Tags.TBAA = I.getMetadata(LLVMContext::MD_tbaa);
  return MemoryLocation::getBeforeOrAfter(Objects.front(), Tags);
}

static bool mayMeet(const Instruction &A, const Instruction &B, const Loop &L, AAResults &Aliases) {
  std::optional<MemoryLocation> X = reachOf(A, L), Y = reachOf(B, L);
  if (X && Y)
    return !Aliases.isNoAlias(*X, *Y);
  const auto *Call = dyn_cast<CallBase>(X ? &B : &A);
  return !Call || (!X && !Y) || isModOrRefSet(Aliases.getModRefInfo(Call, X ? *X : *Y));
}

static void addAccesses(NestReport &Report, const Loop &L, const ReportContext &Context) {
  SmallVector<const BasicBlock *> Blocks(L.blocks());
  sort(Blocks, [&](const BasicBlock *A, const BasicBlock *B) {
    return Context.Facts.Position.lookup(A) < Context.Facts.Position.lookup(B);
  });
  SmallVector<std::pair<const Instruction *, bool>> Found;
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block) {
      if (const auto *Marker = dyn_cast<IntrinsicInst>(&I);
          Marker && Marker->isAssumeLikeIntrinsic())
        continue;
      if (I.mayReadFromMemory())
        Found.emplace_back(&I, false);
      if (I.mayWriteToMemory())
        Found.emplace_back(&I, true);
    }
  Report.IsComplete = Found.size() <= MaxListedAccesses;
  if (Report.IsComplete)
    for (auto [I, IsWrite] : Found)
      Report.Accesses.push_back({nameOfAccess(*I), I, userLocation(I->getDebugLoc()), IsWrite});
}

NestReport reportRefused(const Loop &L, const Refusal &Reason, const ReportContext &Context) {
  NestReport Report;
  Report.Refused = Reason;
  std::string Name = findLoopName(L);
  LoopVerdict &Verdict = Report.Loops.emplace_back(
      LoopVerdict{.Name = Name.empty() ? "L0" : Name, .Source = &L, .Where = loopLocation(L)});
  addAccesses(Report, L, Context);
  for (auto [From, A] : enumerate(Report.Accesses))
    for (auto [To, B] : enumerate(Report.Accesses)) {
      if ((!A.IsWrite && !B.IsWrite && !Context.Opts.WithInput) ||
          !mayMeet(*A.Source, *B.Source, L, Context.Aliases))
        continue;
      Report.Dependences.push_back({kindOf(A.IsWrite, B.IsWrite),
                                    ReportedDependence::Unknown,
                                    unsigned(From),
                                    unsigned(To),
                                    {0},
                                    {Distance()}});
    }
  addVariables(Report, {0}, Context, [](const PHINode &) { return true; });
  for (auto [Index, D] : enumerate(Report.Dependences))
    if (D.Basis == ReportedDependence::Variable && !Verdict.Blocker &&
        !findAccumulation(*Report.Accesses[D.To].Source, L, Context)) {
      Verdict.Kind = LoopVerdict::Serial;
      Verdict.Blocker = Index;
    }
  return Report;
}

} // namespace weft
