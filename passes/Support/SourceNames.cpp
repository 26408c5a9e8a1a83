// clang drops value names and, for remarks, records only lines and columns. So where the IR has
// no name, the word at that position in the source file serves.
#include "weft/Support/SourceNames.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace weft {

/// The source line of \p Where, cut in two at its column.
static std::pair<std::string, std::string> sourceAround(const DebugLoc &Where) {
  if (!Where || Where.getLine() == 0)
    return {};
  SmallString<128> Path(Where->getFilename());
  if (!sys::path::is_absolute(Path)) {
    Path = Where->getDirectory();
    sys::path::append(Path, Where->getFilename());
  }
  thread_local SourceMgr Sources;
  thread_local StringMap<unsigned> Buffers;
  auto [Entry, IsNew] = Buffers.try_emplace(Path, 0);
  if (IsNew && sys::fs::is_regular_file(Path))
    if (auto File = MemoryBuffer::getFile(Path))
      Entry->second = Sources.AddNewSourceBuffer(std::move(*File), SMLoc());
  SMLoc Start =
      Entry->second ? Sources.FindLocForLineAndColumn(Entry->second, Where.getLine(), 1) : SMLoc();
  if (!Start.isValid())
    return {};
  StringRef Line(Start.getPointer(), std::strcspn(Start.getPointer(), "\r\n"));
  size_t Column = std::max(Where.getCol(), 1U) - 1;
  return {Line.take_front(Column).str(), Line.substr(Column).str()};
}

static std::string firstGroup(StringRef Pattern, StringRef Text) {
  SmallVector<StringRef, 4> Groups;
  return Regex(Pattern, Regex::IgnoreCase).match(Text, &Groups) ? Groups[1].str() : "";
}

/// The variable on the left of the assignment whose operator ends \p Before or begins \p After.
static std::string assignedName(const std::string &Before, const std::string &After) {
  std::string Left = StringRef(Before).rsplit(';').second.str();
  std::string Statement = (Left.empty() ? Before : Left) + After;
  std::string Name = firstGroup(
      R"(([a-z_][a-z0-9_]*) *(\[[^=;]*\]|\([^=;()]*\))? *([-+*/%&|^]|<<|>>)?=[^=])", Statement);
  return Name;
}

DebugLoc userLocation(const DebugLoc &Where) {
  const DILocation *Outermost = Where.get();
  while (Outermost && Outermost->getInlinedAt())
    Outermost = Outermost->getInlinedAt();
  const DILocation *At = Where.get();
  while (At != Outermost && At->getFilename() != Outermost->getFilename())
    At = At->getInlinedAt();
  return At;
}

std::string positionText(const DebugLoc &Where) {
  return Where ? std::to_string(Where.getLine()) + ":" + std::to_string(Where.getCol()) : "?";
}

static std::string nameInIR(const Value &V) {
  if (isa<GlobalValue>(V))
    return demangle(V.getName().str());
  if (!isa<Constant>(V) && V.isUsedByMetadata())
    if (auto *Local = ValueAsMetadata::getIfExists(const_cast<Value *>(&V)))
      for (const DbgVariableRecord *Record : Local->getAllDbgVariableRecordUsers())
        if (!Record->getVariable()->getName().empty() && !Record->getVariable()->isArtificial())
          return Record->getVariable()->getName().str();
  StringRef Name = V.getName().split('.').first;
  bool IsUsersName = isa<Argument, AllocaInst, PHINode>(V) && Name != "indvars" && Name != "this";
  return IsUsersName && !Name.starts_with("add") ? Name.str() : "";
}

std::string findArrayName(const Instruction &Access, const Value *Base) {
  if (Base && isa<Argument, GlobalValue, AllocaInst>(Base))
    if (std::string Name = nameInIR(*Base); !Name.empty())
      return Name;
  auto [Before, After] = sourceAround(userLocation(Access.getDebugLoc()));
  // A load is placed at the start of its expression; a store, at the assignment's operator.
  std::string Name =
      firstGroup(R"(^[*( ]*([a-z_]([a-z0-9_.]|->)*))", isa<LoadInst>(Access) ? After : "");
  return Name.empty() ? assignedName(Before, After) : Name;
}

std::string findVariableName(const Value &V) {
  std::string Name = nameInIR(V);
  SmallVector<const Value *> Definitions{&V};
  if (const auto *Phi = dyn_cast<PHINode>(&V))
    Definitions.assign(Phi->value_op_begin(), Phi->value_op_end());
  for (const Value *Definition : reverse(Definitions))
    if (const auto *I = dyn_cast<Instruction>(Definition); I && Name.empty() && !isa<PHINode>(I)) {
      auto [Before, After] = sourceAround(I->getDebugLoc());
      Name = assignedName(Before, After);
    }
  return Name;
}

std::string findLoopName(const Loop &L) {
  std::string Header = sourceAround(L.getStartLoc()).second;
  std::string Name = firstGroup(R"(^[^=;:]*[^a-z0-9_]([a-z_][a-z0-9_]*) *[=:])", Header);
  for (const PHINode &Phi : L.getHeader()->phis())
    if (Name.empty() && Phi.getType()->isIntegerTy())
      Name = nameInIR(Phi);
  return Name;
}

bool isFunctionCalled(const Function &F, StringRef Name) {
  std::string Readable = demangle(F.getName().str());
  StringRef Qualified = StringRef(Readable).split('(').first;
  return F.getName() == Name || Qualified == Name || Qualified.ends_with(("::" + Name).str());
}

std::string calleeName(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return Call.isInlineAsm() ? "inline assembly" : "a function pointer";
  std::string Name = demangle(Callee->getName().str());
  return "'" + Name.substr(0, Name.find('(')) + "'";
}

} // namespace weft
