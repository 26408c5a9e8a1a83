#include "TuningFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"

using namespace llvm;
using namespace weft;

constexpr unsigned FormatVersion = 1, FingerprintDigits = 8;

/// Maps a key in whatever letter case the file spells it.
template <typename T> static void mapKey(yaml::IO &IO, StringRef Key, T &Value, bool IsRequired) {
  std::string Spelling = Key.str();
  for (StringRef Written : IO.keys())
    if (Written.equals_insensitive(Key))
      Spelling = Written;
  if (IsRequired)
    IO.mapRequired(Spelling.c_str(), Value);
  else
    IO.mapOptional(Spelling.c_str(), Value);
}

namespace {

/// What the traits share while one file is read.
struct Reading {
  StringRef Text;
  std::string Complaint = {};
};

/// A scalar that \p Parse turns into a value or a complaint, which YAML reports with its line.
struct Field {
  function_ref<std::string(StringRef)> Parse;
};

} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(TuningEntry)

template <> struct yaml::ScalarTraits<Field> {
  static StringRef input(StringRef Text, void *State, Field &F) {
    return static_cast<Reading *>(State)->Complaint = F.Parse(Text.trim());
  }
  static void output(const Field &, void *, raw_ostream &) { llvm_unreachable("only read"); }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

static void mapField(yaml::IO &IO, StringRef Key, function_ref<std::string(StringRef)> Parse) {
  Field F{Parse};
  mapKey(IO, Key, F, /*IsRequired=*/true);
}

template <> struct yaml::MappingTraits<TuningEntry> {
  static void mapping(IO &IO, TuningEntry &Entry) {
    mapField(IO, "function", [&](StringRef Text) {
      Entry.Function = Text;
      return Text.empty() ? "'function' needs a name" : "";
    });
    mapKey(IO, "file", Entry.File, /*IsRequired=*/false);
    mapField(IO, "nest", [&](StringRef Text) -> std::string {
      if (Text.size() != FingerprintDigits || !all_of(Text, isHexDigit))
        return "'nest' needs the eight hexadecimal digits that -Rpass-analysis=weft-tuning shows";
      Entry.Nest = Text.lower();
      // A scalar without escapes still points into the file.
      StringRef Whole = static_cast<Reading *>(IO.getContext())->Text;
      if (Text.begin() >= Whole.begin() && Text.end() <= Whole.end())
        Entry.Line = 1 + Whole.take_front(Text.begin() - Whole.begin()).count('\n');
      return "";
    });
    mapField(IO, "plan", [&](StringRef Text) -> std::string {
      if (Text.equals_insensitive("off"))
        return "";
      // The end of a line separates steps as a comma does.
      Expected<std::vector<Step>> Steps = parseSteps(join(split(Text, '\n'), ","));
      if (!Steps)
        return toString(Steps.takeError());
      Entry.Steps = std::move(*Steps);
      return Entry.Steps.empty() ? "'plan' needs steps, or 'off'" : "";
    });
  }
};

template <> struct yaml::MappingTraits<TuningFile> {
  static void mapping(IO &IO, TuningFile &File) {
    mapField(IO, "version", [](StringRef Text) {
      return Text == utostr(FormatVersion) ? ""
                                           : "this Weft reads version " + utostr(FormatVersion) +
                                                 " of the tuning file, not '" + Text.str() + "'";
    });
    mapKey(IO, "nests", File.Entries, /*IsRequired=*/false);
  }
};

Expected<TuningFile> weft::readTuningFile(StringRef Path) {
  auto Fail = [&](const Twine &Problem) {
    return createStringError(inconvertibleErrorCode(), Path + ":" + Problem);
  };
  ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return Fail(" " + Buffer.getError().message());
  Reading State{(*Buffer)->getBuffer()};
  std::string Problem;
  auto KeepFirst = [](const SMDiagnostic &D, void *First) {
    if (auto &Text = *static_cast<std::string *>(First); Text.empty())
      Text = itostr(D.getLineNo()) + ": " + D.getMessage().str();
  };
  yaml::Input Reader(State.Text, &State, KeepFirst, &Problem);
  TuningFile File{Path.str(), {}};
  // `Reader >> File` would accept an empty file, and would walk one that did not parse.
  bool IsParsed = Reader.setCurrentDocument() && !Reader.error() && Problem.empty();
  if (yaml::EmptyContext None; IsParsed)
    yaml::yamlize(Reader, File, /*Required=*/true, None);
  if (!IsParsed || Reader.error())
    return Fail(Problem.empty() ? "1: a tuning file starts with 'version: 1'" : Problem);
  if (Reader.nextDocument())
    return Fail(" holds more than one YAML document; put all entries under one 'nests'");
  std::map<std::pair<StringRef, StringRef>, unsigned> Lines;
  for (const TuningEntry &Entry : File.Entries)
    if (auto [First, IsNew] = Lines.try_emplace({Entry.Function, Entry.Nest}, Entry.Line); !IsNew)
      return Fail(Twine(Entry.Line) + ": line " + Twine(First->second) +
                  " already has a plan for this nest");
  return File;
}
