#include "weft/Report/Suggestions.h"
#include "weft/Analysis/NestAnalysis.h"
#include "weft/Report/Remarks.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace weft {
namespace {

/// What holds for all the copies that LLVM has made of one loop of the source.
struct Suggestion {
  const LoopVerdict *First = nullptr;
  bool IsParallel = true;
  std::set<std::string> Privates, LastPrivates, Conditions;
  /// By operator.
  std::map<std::string, std::set<std::string>> Reductions;
  /// What no clause can say, since a clause on a pointer would copy only the pointer.
  std::set<std::string> Chores;

  void add(const NestReport &Report, const LoopVerdict &Verdict);
  std::string directive(bool IsFortran) const;
};

} // namespace

/// Whether \p Name is memory whose size its declaration does not give.
static bool isBehindPointer(const NestReport &Report, StringRef Name) {
  return any_of(Report.Accesses, [&](const ReportedAccess &A) {
    const Value *Address = A.Source ? getLoadStorePointerOperand(A.Source) : nullptr;
    if (const auto *Bulk = dyn_cast_or_null<MemIntrinsic>(A.Source))
      Address = Bulk->getDest();
    return A.Name == Name && A.IsWrite && Address &&
           !isa<AllocaInst, GlobalVariable>(getUnderlyingObject(Address));
  });
}

void Suggestion::add(const NestReport &Report, const LoopVerdict &Verdict) {
  First = First ? First : &Verdict;
  IsParallel &= Verdict.Kind == LoopVerdict::Parallel;
  for (auto [Names, Clause] :
       {std::pair(&Verdict.Privates, &Privates), std::pair(&Verdict.LastPrivates, &LastPrivates)})
    for (const std::string &Name : *Names)
      if (isBehindPointer(Report, Name))
        Chores.insert("scratch space in place of '" + Name + "'");
      else
        Clause->insert(Name);
  for (const NamedReduction &R : Verdict.Reductions)
    if (R.IsArray && isBehindPointer(Report, R.Name))
      Chores.insert("partial results (" + R.Operator + ") in place of '" + R.Name + "'");
    else
      Reductions[R.Operator].insert(R.Name);
  for (const auto &[A, B] : Verdict.Apart)
    Conditions.insert(A == B ? "the rows of '" + A + "'" : "'" + A + "' and '" + B + "'");
}

std::string Suggestion::directive(bool IsFortran) const {
  std::string Text = IsFortran ? "!$omp parallel do" : "#pragma omp parallel for";
  auto AddClause = [&](const Twine &Head, const auto &Names) {
    if (!Names.empty())
      Text += (" " + Head + join(Names, ", ") + ")").str();
  };
  SmallVector<std::string> Forgotten;
  std::ranges::set_difference(Privates, LastPrivates, std::back_inserter(Forgotten));
  AddClause("private(", Forgotten);
  AddClause("lastprivate(", LastPrivates);
  for (const auto &[Operator, Names] : Reductions) {
    StringRef InFortran = Operator == "&"   ? "iand"
                          : Operator == "|" ? "ior"
                          : Operator == "^" ? "ieor"
                                            : StringRef(Operator);
    AddClause("reduction(" + (IsFortran ? InFortran : StringRef(Operator)) + ": ", Names);
  }
  return Text;
}

void suggestDirectives(Function &F, FunctionAnalysisManager &Analyses) {
  LLVMContext &Context = F.getContext();
  const DISubprogram *Scope = F.getSubprogram();
  if (!Scope || (!Context.getLLVMRemarkStreamer() &&
                 !Context.getDiagHandlerPtr()->isAnalysisRemarkEnabled(PassName)))
    return;
  MapVector<std::tuple<const DIFile *, unsigned, unsigned>, Suggestion> Loops;
  for (const NestReport &Report : Analyses.getResult<NestAnalysis>(F).reports())
    for (const LoopVerdict &Verdict : Report.Loops)
      if (const DebugLoc &At = Verdict.Where; Verdict.Source && At && At.getLine() != 0)
        Loops[{At->getFile(), At.getLine(), At.getCol()}].add(Report, Verdict);

  const DICompileUnit &Unit = *Scope->getUnit();
  bool IsFortran = Unit.getProducer().contains("flang");
  OptimizationRemarkEmitter Emitter(&F, nullptr);
  for (const Suggestion &S : make_second_range(Loops)) {
    if (!S.IsParallel)
      continue;
    OptimizationRemarkAnalysis Remark(PassName, "Parallel", S.First->Where,
                                      S.First->Source->getHeader());
    Remark << "loop " << S.First->Name << " is parallel";
    if (!S.Conditions.empty())
      Remark << " if these do not overlap: " << join(S.Conditions, ", ");
    // A variable that carries nothing leaves no trace in the IR but its debug records.
    if (Unit.getEmissionKind() != DICompileUnit::FullDebug)
      Remark << "; compile with -g for its directive";
    else if (!S.Chores.empty())
      Remark << "; each thread needs its own " << join(S.Chores, " and ");
    else
      Remark << "; use " << ore::NV("Directive", S.directive(IsFortran));
    Emitter.emit(Remark);
  }
}

} // namespace weft
