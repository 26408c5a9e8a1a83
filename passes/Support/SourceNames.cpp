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

/// Generated sources can have lines of any length; a name is never this far from its position.
constexpr size_t MaxExcerptBytes = 1000;

/// The text of \p File from the start of \p Line on; empty if it cannot be read.
static StringRef sourceFrom(const DIFile *File, unsigned Line) {
  if (!File || Line == 0)
    return "";
  SmallString<128> Path(File->getFilename());
  if (!sys::path::is_absolute(Path)) {
    Path = File->getDirectory();
    sys::path::append(Path, File->getFilename());
  }
  thread_local SourceMgr Sources;
  thread_local StringMap<unsigned> Buffers;
  auto [Entry, IsNew] = Buffers.try_emplace(Path, 0);
  if (IsNew && sys::fs::is_regular_file(Path))
    if (auto Text = MemoryBuffer::getFile(Path))
      Entry->second = Sources.AddNewSourceBuffer(std::move(*Text), SMLoc());
  SMLoc Start = Entry->second ? Sources.FindLocForLineAndColumn(Entry->second, Line, 1) : SMLoc();
  if (!Start.isValid())
    return "";
  StringRef Whole = Sources.getMemoryBuffer(Entry->second)->getBuffer();
  return Whole.drop_front(Start.getPointer() - Whole.data());
}

/// The source line of \p Where, cut in two at its column.
static std::pair<StringRef, StringRef> sourceAround(const DILocation *Where) {
  if (!Where)
    return {};
  StringRef Line = sourceFrom(Where->getFile(), Where->getLine()).split('\n').first;
  size_t Column = std::max(Where->getColumn(), 1U) - 1;
  return {Line.take_front(Column).take_back(MaxExcerptBytes), Line.substr(Column, MaxExcerptBytes)};
}

static std::string firstGroup(const Regex &Pattern, StringRef Text) {
  SmallVector<StringRef, 4> Groups;
  return Pattern.match(Text, &Groups) ? Groups[1].str() : "";
}

/// \p Text without what stands in brackets of the kinds \p Opening and \p Closing.
static std::string withoutBrackets(StringRef Text, StringRef Opening, StringRef Closing) {
  std::string Result;
  unsigned Depth = 0;
  for (char C : Text)
    if (Opening.contains(C))
      ++Depth;
    else if (Closing.contains(C) && Depth)
      Result += --Depth ? "" : " ";
    else if (!Depth)
      Result += C;
  return Result;
}

/// The variable on the left of the assignment that \p Where lies in.
static std::string assignedName(const DILocation *Where) {
  static const Regex Assignment("([a-z_][a-z0-9_]*) *(\\+\\+|--)? *([-+*/%&|^]|<<|>>)?=([^=]|$)",
                                Regex::IgnoreCase);
  auto [Before, After] = sourceAround(Where);
  // Loop headers and subscripts go with their brackets.
  std::string Left = withoutBrackets(Before, "([", ")]");
  std::string Statement = Left.substr(Left.find_last_of(";{") + 1) +
                          withoutBrackets(After.split(';').first, "([", ")]");
  return firstGroup(Assignment, Statement);
}

static bool liesInFunction(const DILocation *At, StringRef Name) {
  for (; At; At = At->getInlinedAt())
    if (At->getScope()->getSubprogram()->getName().split('<').first == Name)
      return true;
  return false;
}

/// The variable in the user's expression around \p Inner: `a` in `a[i]`, `*a`, `a.at(i)` and
/// `get(a, i)`, `s.a` in `s.a[i]`.
static std::string referencedName(const DILocation *Inner) {
  static const Regex Owner("(([a-z_][a-z0-9_]*(\\.|->))+)$", Regex::IgnoreCase),
      Path("^[*( ]*([a-z_]([a-z0-9_.]|->|::)*)", Regex::IgnoreCase),
      Receiver("^(.+)(\\.|->)[a-z0-9_]+$", Regex::IgnoreCase),
      Chain(R"(([a-z_][a-z0-9_]*)(\.[a-z0-9_]+\([^()]*\))+\.$)", Regex::IgnoreCase);
  static const Regex Cast(R"(^([*( ]*\([a-z_][a-z0-9_: ]*\*+ *\)))", Regex::IgnoreCase);
  auto [Before, After] = sourceAround(userLocation(Inner).get());
  After = After.drop_front(firstGroup(Cast, After).size());
  std::string Own = firstGroup(Path, After);
  if (Own.empty())
    return "";
  if (Before.ends_with(").") && After.starts_with(Own + "("))
    return firstGroup(Chain, Before);
  // A member is placed at its own name, after its owner's.
  std::string Prefix = firstGroup(Owner, Before), Name = Prefix + Own;
  if (!Prefix.empty() && After.starts_with(Own + "("))
    Name = firstGroup(Receiver, Name);
  if (Prefix.empty() && After.starts_with(Own + "(") && liesInFunction(Inner, Own))
    Name = firstGroup(Path, After.drop_front(Own.size()).ltrim("(&{"));
  StringRef Short = Name;
  Short.consume_front("this->");
  return Short.str();
}

/// Whether \p Where is in the result of a function such as `operator()`, whose caller has the
/// telling names.
static bool isInAccessor(const DILocation &Where) {
  return sourceAround(&Where).first.contains("return ");
}

DebugLoc userLocation(const DebugLoc &Where) {
  const DILocation *Outermost = Where.get();
  while (Outermost && Outermost->getInlinedAt())
    Outermost = Outermost->getInlinedAt();
  const DILocation *At = Where.get();
  while (At != Outermost && (At->getFilename() != Outermost->getFilename() || isInAccessor(*At)))
    At = At->getInlinedAt();
  return At;
}

static DebugLoc headOf(const Loop &L) {
  // flang gives loops no metadata, but places the branch back at the `do`.
  const MDNode *Id = L.getLoopID();
  const BasicBlock *Latch = L.getLoopLatch();
  bool HasOwn = Id && any_of(Id->operands(),
                             [](const MDOperand &X) { return isa_and_nonnull<DILocation>(X); });
  DebugLoc Back = !HasOwn && Latch ? Latch->getTerminator()->getDebugLoc() : DebugLoc();
  return Back && Back.getLine() != 0 ? Back : L.getStartLoc();
}

DebugLoc loopLocation(const Loop &L) { return userLocation(headOf(L)); }

std::string positionText(const DebugLoc &Where) {
  return Where ? std::to_string(Where.getLine()) + ":" + std::to_string(Where.getCol()) : "?";
}

static std::string nameInIR(const Value &V) {
  if (isa<GlobalValue>(V))
    return demangle(V.getName().str());
  if (!isa<Constant>(V) && V.isUsedByMetadata())
    if (auto *Local = ValueAsMetadata::getIfExists(const_cast<Value *>(&V))) {
      // A value that was passed on to inlined functions has their names too.
      auto Records = Local->getAllDbgVariableRecordUsers();
      std::ranges::stable_partition(Records, [](const DbgVariableRecord *Record) {
        return !Record->getDebugLoc().getInlinedAt();
      });
      for (const DbgVariableRecord *Record : Records)
        if (!Record->getVariable()->getName().empty() && !Record->getVariable()->isArtificial() &&
            !Record->getExpression()->isFragment())
          return Record->getVariable()->getName().str();
    }
  StringRef Name = V.getName().split('.').first;
  bool IsUsersName = isa<Argument, AllocaInst, PHINode>(V) && Name != "indvars" && Name != "this";
  return IsUsersName && !Name.starts_with("add") ? Name.str() : "";
}

/// From the function's heading, if each parameter there is one argument in the IR.
static std::string parameterName(const Argument &A) {
  static const Regex Declared("([a-z_][a-z0-9_]*)[^a-z0-9_]*$", Regex::IgnoreCase);
  const DISubprogram *Function = A.getParent()->getSubprogram();
  if (!Function)
    return "";
  StringRef Heading =
      sourceFrom(Function->getFile(), Function->getLine()).take_front(MaxExcerptBytes);
  Heading = Heading.substr(Heading.find(Function->getName().split('<').first)).split('(').second;
  size_t End = 0;
  for (int Depth = 1; End < Heading.size(); ++End)
    if ((Depth += (Heading[End] == '(') - (Heading[End] == ')')) == 0)
      break;
  std::string List = withoutBrackets(Heading.take_front(End), "[<", "]>");
  SmallVector<StringRef> Parameters(split(List, ','));
  if (Parameters.size() != A.getParent()->arg_size())
    return "";
  return firstGroup(Declared, Parameters[A.getArgNo()].split('=').first);
}

/// flang's alias tags end in the variable's name: "dummy arg data/_QFproductEa".
static std::string fortranName(const Instruction &Access) {
  static const Regex Variable("/_Q.*E([a-z0-9_]+)$");
  const MDNode *Tag = Access.getMetadata(LLVMContext::MD_tbaa);
  const auto *Type = Tag ? dyn_cast<MDNode>(Tag->getOperand(0)) : nullptr;
  const auto *Text = Type ? dyn_cast<MDString>(Type->getOperand(0)) : nullptr;
  return Text ? firstGroup(Variable, Text->getString()) : "";
}

/// The name at the access, or else at the nearest step in its address that has a position.
static std::string accessedName(const Instruction &Access) {
  for (const Instruction *I = &Access; I;) {
    const DILocation *Where = userLocation(I->getDebugLoc()).get();
    // A load is placed at the start of its expression; a store, at the assignment's operator.
    std::string Name =
        isa<LoadInst, GetElementPtrInst>(I) ? referencedName(I->getDebugLoc().get()) : "";
    Name = Name.empty() ? assignedName(Where) : Name;
    if (!Name.empty())
      return Name;
    I = dyn_cast_or_null<Instruction>(getPointerOperand(I));
  }
  return "";
}

std::string findArrayName(const Instruction &Access, const Value *Base) {
  std::string Name = fortranName(Access);
  if (Name.empty() && Base && isa<Argument, GlobalValue, AllocaInst>(Base))
    Name = findVariableName(*Base);
  return Name.empty() ? accessedName(Access) : Name;
}

std::string findVariableName(const Value &V) {
  std::string Name = nameInIR(V);
  if (!Name.empty() || isa<AllocaInst>(V))
    return Name;
  if (const auto *A = dyn_cast<Argument>(&V))
    return parameterName(*A);
  SmallVector<const Value *> Definitions{&V};
  if (const auto *Phi = dyn_cast<PHINode>(&V))
    Definitions.assign(Phi->value_op_begin(), Phi->value_op_end());
  for (const Value *Definition : reverse(Definitions))
    if (const auto *I = dyn_cast<Instruction>(Definition); I && Name.empty() && !isa<PHINode>(I))
      Name = assignedName(userLocation(I->getDebugLoc()).get());
  return Name;
}

std::string findValueName(const Value &V) {
  if (std::string Name = nameInIR(V); !Name.empty())
    return Name;
  if (isa<CastInst, FreezeInst>(V))
    return findValueName(*cast<Instruction>(V).getOperand(0));
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    return findArrayName(*Load, dyn_cast<GlobalValue>(Load->getPointerOperand()));
  return isa<Argument>(V) ? findVariableName(V) : "";
}

std::string findLoopName(const Loop &L) {
  static const Regex Started(
      "^(for|do|[a-z0-9_]+ *: *do)[^=;]*[^a-z0-9_:]([a-z_][a-z0-9_]*) *(=|:[^:])",
      Regex::IgnoreCase),
      Stepped("^for *\\([^;]*;[^;]*; *(\\+\\+|--)? *([a-z_][a-z0-9_]*)", Regex::IgnoreCase),
      Tested("^(while) *\\([-+ ]*([a-z_][a-z0-9_]*)", Regex::IgnoreCase);
  StringRef Header = sourceAround(headOf(L).get()).second;
  std::string Name;
  // One `do concurrent` heads several loops.
  for (const Regex *Pattern : {&Started, &Stepped, &Tested})
    if (SmallVector<StringRef, 4> Groups; Name.empty() &&
                                          !Header.contains_insensitive("concurrent") &&
                                          Pattern->match(Header, &Groups))
      Name = Groups[2];
  for (const PHINode &Phi : L.getHeader()->phis())
    if (Name.empty() && Phi.getType()->isIntegerTy())
      Name = nameInIR(Phi);
  // The standard library's own names mean nothing to the user.
  return StringRef(Name).starts_with("__") ? "" : Name;
}

std::string functionName(const Function &F) {
  std::string Readable = demangle(F.getName().str());
  StringRef Name = Readable;
  Name.consume_front("(anonymous namespace)::");
  // flang puts the module's name first, and a capital P before the procedure's.
  if (Name.starts_with("_Q") && Name.contains('P'))
    return Name.rsplit('P').second.str();
  return Name.split('(').first.str();
}

bool isFunctionCalled(const Function &F, StringRef Name) {
  std::string Qualified = functionName(F);
  return F.getName() == Name || Qualified == Name ||
         StringRef(Qualified).ends_with(("::" + Name).str());
}

std::string calleeName(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return Call.isInlineAsm() ? "inline assembly" : "a function pointer";
  return "'" + functionName(*Callee) + "'";
}

} // namespace weft
