#include "weft/Plan/Step.h"
#include "weft/Support/Linear.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace weft {
namespace {

/// The names that a step gives its parameters; empty where it has none.
struct Syntax {
  StepKind Kind;
  StringRef Name, LoopsKey;
  unsigned MostLoops;
  StringRef NumbersKey = "";
  int64_t Least = 0, Most = 0;
  StringRef OtherKey = "";
};

constexpr unsigned MaxListLength = 3 * MaxDepth, MaxSteps = 2000, MaxNestNumber = 1 << 20;

const Syntax Syntaxes[] = {
    {StepKind::Distribute, "distribute", "loop", 1, "keep-bodies", 0, 1},
    {StepKind::Fuse, "fuse", "loops", 2, "shift", -1024, 1024, "with"},
    {StepKind::Align, "align", "loop", 1},
    {StepKind::Interchange, "interchange", "order", MaxListLength},
    {StepKind::Skew, "skew", "loop", 1, "factor", -64, 64, "by"},
    {StepKind::Tile, "tile", "loops", MaxDepth, "sizes", 1, 1 << 20},
    {StepKind::Split, "split", "loop", 1, "", 0, 0, "around"},
    {StepKind::UnrollJam, "unroll-jam", "loop", 1, "factor", 1, 64},
    {StepKind::Vectorize, "vectorize", "loop", 1, "lanes", 1, 256},
    {StepKind::ScalarReplace, "scalar-replace", "loop", 1},
    {StepKind::ArrayCopy, "array-copy", "loop", 1, "group", 0, 1000, "array"},
    {StepKind::Parallelize, "parallelize", "loop", 2, "wavefront", 0, 1 << 20, "around"},
    {StepKind::Interleave, "interleave", "loop", 1},
};

} // namespace

static const Syntax &syntaxOf(StepKind Kind) { return Syntaxes[std::to_underlying(Kind)]; }

StringRef stepName(StepKind Kind) { return syntaxOf(Kind).Name; }

unsigned phaseOf(StepKind Kind) {
  return Kind < StepKind::UnrollJam        ? 0
         : Kind < StepKind::ScalarReplace  ? 1
         : Kind == StepKind::ScalarReplace ? 2
         : Kind == StepKind::ArrayCopy     ? 3
                                           : 4;
}

std::vector<StepKind> stepKinds() {
  std::vector<StepKind> Kinds;
  for (const Syntax &S : Syntaxes)
    Kinds.push_back(S.Kind);
  return Kinds;
}

std::optional<StepKind> findStepKind(StringRef Name) {
  Name.consume_front_insensitive("weft-");
  for (const Syntax &S : Syntaxes)
    if (Name.equals_insensitive(S.Name))
      return S.Kind;
  return std::nullopt;
}

static bool isName(StringRef Text) {
  return !Text.empty() && all_of(Text, [](char C) {
    return isAlnum(C) || StringRef("_.$").contains(C) || static_cast<unsigned char>(C) > 127;
  });
}

/// Returns what is wrong with the items, or nothing.
static std::string setNumbers(std::vector<int64_t> &Numbers, ArrayRef<StringRef> Items,
                              size_t MostItems, int64_t Least, int64_t Most) {
  if (Items.size() > MostItems)
    return "has too many values";
  for (StringRef Item : Items)
    if (int64_t &Number = Numbers.emplace_back();
        Item.getAsInteger(10, Number) || Number < Least || Number > Most)
      return ("needs a whole number from " + Twine(Least) + " to " + Twine(Most) + ", not '" +
              Item + "'")
          .str();
  return "";
}

/// Returns what is wrong with the value, or nothing.
static std::string setParameter(Step &S, StringRef Key, StringRef Value) {
  const Syntax &Form = syntaxOf(S.Kind);
  SmallVector<StringRef> Items;
  Value.split(Items, ':');
  for (StringRef &Item : Items)
    Item = Item.trim();
  if (!Form.NumbersKey.empty() && Key == Form.NumbersKey)
    return setNumbers(S.Numbers, Items, S.Kind == StepKind::Tile ? MaxDepth : 1, Form.Least,
                      Form.Most);
  if (Key == "nest")
    return setNumbers(S.Nest, Items, 2, 0, MaxNestNumber);
  std::string *Name = Key == "at"                                      ? &S.At
                      : Key == "function"                              ? &S.Function
                      : !Form.OtherKey.empty() && Key == Form.OtherKey ? &S.Other
                                                                       : nullptr;
  if (!Name && Key != Form.LoopsKey) {
    SmallVector<StringRef> Known{Form.LoopsKey, Form.NumbersKey, Form.OtherKey,
                                 "at",          "nest",          "function"};
    erase(Known, "");
    return "is unknown; the parameters are " + join(Known, ", ");
  }
  if (Items.size() > (Name ? 1 : Form.MostLoops))
    return "has too many values";
  for (StringRef Item : Items) {
    if (!isName(Item))
      return ("needs a name, not '" + Item + "'").str();
    if (!Name && S.Kind != StepKind::Fuse && is_contained(S.Loops, Item))
      return ("names '" + Item + "' twice").str();
    (Name ? *Name : S.Loops.emplace_back()) = Item;
  }
  return "";
}

Expected<Step> parseStep(StepKind Kind, StringRef Parameters) {
  auto Fail = [&](StringRef Key, const Twine &Problem) {
    return createStringError(inconvertibleErrorCode(),
                             "weft-" + stepName(Kind) + ": parameter '" + Key + "' " + Problem);
  };
  Step S{Kind};
  StringSet<> Seen;
  for (StringRef Parameter : split(Parameters, ';')) {
    if (Parameter.trim().empty())
      continue;
    auto [Name, Value] = Parameter.split('=');
    std::string Key = Name.trim().lower();
    std::string Problem = Seen.insert(Key).second ? setParameter(S, Key, Value) : "is given twice";
    if (!Problem.empty())
      return Fail(Key, Problem);
  }
  if (Kind == StepKind::Tile && !S.Loops.empty() && !S.Numbers.empty() &&
      S.Loops.size() != S.Numbers.size())
    return Fail("sizes", "needs one size for each of 'loops'");
  if ((Kind == StepKind::Fuse || Kind == StepKind::Interchange) && S.Loops.size() == 1)
    return Fail(syntaxOf(Kind).LoopsKey, "needs at least two loops, as in L0:L1");
  return S;
}

Expected<std::vector<Step>> parseSteps(StringRef Text) {
  auto Fail = [](const Twine &Problem) {
    return createStringError(inconvertibleErrorCode(), Problem);
  };
  std::vector<Step> Steps;
  for (StringRef Item : split(Text, ',')) {
    Item = Item.trim();
    if (Item.empty())
      continue;
    auto [Name, Parameters] = Item.split('<');
    std::optional<StepKind> Kind = findStepKind(Name.trim());
    if (!Kind)
      return Fail("unknown step '" + Name.trim() + "'");
    if (Item.contains('<') && !Parameters.consume_back(">"))
      return Fail("'" + Item +
                  "' lacks its closing '>'; separate values with ':' and parameters with ';'");
    if (Steps.size() == MaxSteps)
      return Fail("a plan may have at most " + Twine(MaxSteps) + " steps");
    Expected<Step> Parsed = parseStep(*Kind, Parameters);
    if (!Parsed)
      return Parsed.takeError();
    Steps.push_back(std::move(*Parsed));
  }
  return Steps;
}

std::string toText(const Step &S) {
  const Syntax &Form = syntaxOf(S.Kind);
  std::vector<std::string> Parts;
  auto Add = [&](StringRef Key, const std::string &Value) {
    if (!Value.empty())
      Parts.push_back(Key.str() + "=" + Value);
  };
  auto ListOf = [](ArrayRef<int64_t> Numbers) { return join(map_to_vector(Numbers, itostr), ":"); };
  Add(Form.LoopsKey, join(S.Loops, ":"));
  Add(Form.OtherKey, S.Other);
  Add(Form.NumbersKey, ListOf(S.Numbers));
  Add("at", S.At);
  Add("nest", ListOf(S.Nest));
  return Form.Name.str() + (Parts.empty() ? "" : "<" + join(Parts, ";") + ">");
}

std::string toText(ArrayRef<Step> Steps) {
  return join(map_to_vector(Steps, [](const Step &S) { return toText(S); }), ",");
}

} // namespace weft
