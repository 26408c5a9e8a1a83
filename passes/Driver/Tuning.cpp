#include "Tuning.h"
#include "weft/Support/SourceNames.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace weft {
namespace {

/// Where the planner has no plan, and so no threshold: enough work to hide any guard or buffer.
constexpr int64_t UnplannedLeastIterations = 1 << 18;

/// Reads the file with the command line, so that a fault in it is reported once and always.
struct FileParser : cl::parser<std::string> {
  using cl::parser<std::string>::parser;
  bool parse(cl::Option &Option, StringRef, StringRef Path, std::string &Value) {
    Expected<TuningFile> Read = readTuningFile(Path);
    if (!Read)
      return Option.error(toString(Read.takeError()));
    File = std::move(*Read);
    Value = Path;
    return false;
  }

  TuningFile File;
};

cl::opt<std::string, false, FileParser> FileOption("weft-tuning", cl::value_desc("file"),
                                                   cl::desc("Use the plans of a tuning file"));
cl::opt<std::string> KeyOption("weft-cache-key", cl::value_desc("text"),
                               cl::desc("Ignored; tells build caches that a tuning file changed"));

const TuningFile &tuningFile() { return FileOption.getParser().File; }

struct EntryWarning : DiagnosticInfo {
  EntryWarning(const TuningEntry &Entry, std::string Reason)
      : DiagnosticInfo(kind(), DS_Warning), Entry(Entry), Reason(std::move(Reason)) {}
  static int kind() {
    static int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }
  void print(DiagnosticPrinter &Out) const override {
    Out << tuningFile().Path << ":" << Entry.Line << ": ignored the entry for '" << Entry.Function
        << "': " << Reason;
  }

  const TuningEntry &Entry;
  std::string Reason;
};

} // namespace

/// Hashes what gives a plan's names their meaning: the loops around each statement, and the
/// arrays and directions of its accesses. Lines, names and sizes play no part.
static std::string fingerprintOf(const Nest &N) {
  std::string Shape;
  raw_string_ostream Out(Shape);
  for (const Statement &S : N.Statements) {
    for (const NestLoop *L : S.Loops)
      Out << 'L' << L->Id;
    for (const Access *A : S.accesses()) {
      Out << (A->IsWrite ? 'W' : 'R') << A->Target->Id << *A->Type;
      for (const Subscript &Index : ArrayRef(A->Subscripts).take_front(A->isAffine() ? -1 : 0)) {
        Out << '[';
        interleave(ArrayRef(Index.Row.Coef.data(), S.depth()), Out, ",");
      }
    }
    Out << ';';
  }
  return utohexstr(uint32_t(xxh3_64bits(Shape)), /*LowerCase=*/true, /*Width=*/8);
}

static bool namesFunction(const TuningEntry &Entry, const Function &F) {
  return F.getName().equals_insensitive(Entry.Function) || isFunctionCalled(F, Entry.Function);
}

static bool namesFileOf(const TuningEntry &Entry, const Module &M) {
  return !Entry.File.empty() && sys::path::filename(Entry.File)
                                    .equals_insensitive(sys::path::filename(M.getSourceFileName()));
}

/// All of the steps or none: part of a plan that was timed as a whole means nothing.
static OrRefusal<Decision> replay(ArrayRef<Step> Steps, const StepContext &Context) {
  ForcedPlan Forced = forcePlan(Context, {}, Steps);
  if (!Forced.Refused.empty()) {
    const auto &[S, Reason] = Forced.Refused.front();
    return Refusal{Reason.Kind, "cannot " + toText(S) + ": " + Reason.Message};
  }
  Threshold Worthwhile{deepestOf(Forced.Result->Text).Source,
                       Context.Opts.Eager ? 0 : UnplannedLeastIterations};
  return Decision{{std::move(*Forced.Result), Worthwhile}};
}

Tuning::Tuning(const Function &F) : F(F) {
  for (const TuningEntry &Entry : tuningFile().Entries)
    if (namesFunction(Entry, F))
      Entries.push_back(&Entry);
}

OrRefusal<Decision> Tuning::revise(const StepContext &Context, OrRefusal<Decision> Planned,
                                   bool IsTrial) {
  if (FileOption.empty())
    return Planned;
  const Nest &N = Context.N;
  std::string Fingerprint = fingerprintOf(N);
  auto Found = find_if(Entries, [&](const TuningEntry *E) { return E->Nest == Fingerprint; });
  bool IsTuned = false;
  if (Found != Entries.end()) {
    const TuningEntry &Entry = **Found;
    Met.insert(&Entry);
    if (Entry.Steps.empty()) {
      Planned = Refusal{"Tuning", "the tuning file turns this nest off"};
      IsTuned = true;
    } else if (OrRefusal<Decision> Tuned = replay(Entry.Steps, Context)) {
      // It may have been tuned at any size, so no small version stands in front of it.
      if (Planned)
        Tuned->Worthwhile = Planned->Worthwhile;
      Planned = std::move(Tuned);
      IsTuned = true;
    } else {
      F.getContext().diagnose(EntryWarning(Entry, Tuned.refusal().Message));
      if (N.Isl.hasFailed())
        return quotaRefusal();
    }
  }
  if (Planned || IsTuned || !IsTrial)
    OptimizationRemarkEmitter(&F).emit([&] {
      // Named, because LLVM 19's `<<` on a temporary remark is not valid C++23.
      OptimizationRemarkAnalysis Remark("weft-tuning", IsTuned ? "Tuned" : "Untuned",
                                        loopLocation(*N.Where.Loops.front()),
                                        N.Where.Loops.front()->getHeader());
      return Remark << "nest " << ore::NV("Nest", Fingerprint) << " of " << F.getName()
                    << (IsTuned ? " has the tuned plan " : " has the planner's plan ")
                    << ore::NV("Plan", Planned ? toText(Planned->Chosen.Steps) : "off");
    });
  return Planned;
}

void Tuning::reportStale() const {
  // Other files may have a static function of the same name.
  for (const TuningEntry *Entry : Entries)
    if (!Met.contains(Entry) && (Entry->File.empty() || namesFileOf(*Entry, *F.getParent())))
      F.getContext().diagnose(EntryWarning(*Entry, "it is stale, as the function has no nest " +
                                                       Entry->Nest + "; run 'weft tune' again"));
}

void Tuning::reportMissingFunctions(const Function &Current) {
  const Module &M = *Current.getParent();
  auto Defined = make_filter_range(M, [](const Function &F) { return !F.isDeclaration(); });
  if (tuningFile().Entries.empty() || Defined.empty() || &*Defined.begin() != &Current)
    return;
  for (const TuningEntry &Entry : tuningFile().Entries)
    if (namesFileOf(Entry, M) && none_of(Defined, [&](const Function &F) {
          return F.size() > 1 && namesFunction(Entry, F);
        }))
      M.getContext().diagnose(
          EntryWarning(Entry, "it is stale, as no such function has loops; run 'weft tune' again"));
}

} // namespace weft
