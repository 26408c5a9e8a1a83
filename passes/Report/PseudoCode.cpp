// Prints isl's syntax tree for a plan, with the copies and register tiles that the tree lacks.
#include "Formulas.h"
#include "Wording.h"
#include "weft/Plan/KeptCells.h"
#include "weft/Plan/RegisterTile.h"
#include "weft/Plan/Syntax.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace weft {
namespace {

/// What lies under a node of the tree.
struct Contents {
  SmallSetVector<const Piece *, 4> Members;
  unsigned OutermostLoop = MaxLevels;
};

class PseudoCodeWriter {
public:
  PseudoCodeWriter(const Nest &N, Pieces Text) : N(N), Text(Text), Terms(N) {}
  std::string run();

private:
  void writeNodes(ArrayRef<isl::ast_node> Nodes);
  void writeNode(const isl::ast_node &Node);
  void writeBlock(const std::string &Head, const std::string &Note, isl_ast_node *Body);
  void writeLoop(const isl::ast_node &Node);
  void writeStatement(const isl::ast_expr &Call);
  void writeCopy(const Copy &C, bool IsInward);
  void writeLine(const std::string &Code, const std::string &Note = "");
  std::string noteOn(const Piece &P, unsigned Depth);
  std::string counterOf(const Piece &P, unsigned Depth) const;
  void useSourceCounters(const Piece &P);
  Contents contentsOf(const isl::ast_node &Node) const;
  const Piece &pieceOf(const isl::ast_expr &Call) const;

  const Nest &N;
  Pieces Text;
  Formulas Terms;
  std::vector<const Copy *> Filled;
  std::string Code;
  unsigned Indent = 0;
};

} // namespace

static SmallVector<isl::ast_node> childrenOf(const isl::ast_node &Node) {
  if (isl_ast_node_get_type(Node.get()) != isl_ast_node_block)
    return {Node};
  SmallVector<isl::ast_node> Children;
  isl::ast_node_list List = isl::manage(isl_ast_node_block_get_children(Node.get()));
  for (int I = 0; I < isl_ast_node_list_size(List.get()); ++I)
    append_range(Children, childrenOf(isl::manage(isl_ast_node_list_get_at(List.get(), I))));
  return Children;
}

static isl::id iteratorOf(isl_ast_node *Loop) {
  return isl::manage(
      isl_ast_expr_id_get_id(isl::manage(isl_ast_node_for_get_iterator(Loop)).get()));
}

const Piece &PseudoCodeWriter::pieceOf(const isl::ast_expr &Call) const {
  isl::ast_expr Callee = isl::manage(isl_ast_expr_op_get_arg(Call.get(), 0));
  return Text[symbolOf(isl::manage(isl_ast_expr_id_get_id(Callee.get())))];
}

Contents PseudoCodeWriter::contentsOf(const isl::ast_node &Node) const {
  Contents Found;
  std::function<void(isl_ast_node *)> Add = [&](isl_ast_node *Raw) {
    if (isl_ast_node_get_type(Raw) == isl_ast_node_user)
      Found.Members.insert(&pieceOf(isl::manage(isl_ast_node_user_get_expr(Raw))));
    if (isl_ast_node_get_type(Raw) == isl_ast_node_for)
      Found.OutermostLoop = std::min(Found.OutermostLoop, symbolOf(iteratorOf(Raw)) / 2);
  };
  isl_ast_node_foreach_descendant_top_down(
      Node.get(),
      [](isl_ast_node *Raw, void *User) {
        (*static_cast<decltype(Add) *>(User))(Raw);
        return isl_bool_true;
      },
      &Add);
  return Found;
}

/// `i`; `it` for its tile loop; `is` once it is skewed; with its number if two are alike.
std::string PseudoCodeWriter::counterOf(const Piece &P, unsigned Depth) const {
  const Level &L = P.Levels[Depth];
  std::string Name = nameOf(N.Loops[L.Loop]);
  if (any_of(P.Levels, [&](const Level &Other) {
        return Other.Loop < L.Loop && nameOf(N.Loops[Other.Loop]) == Name;
      }))
    Name += utostr(L.Loop);
  bool IsSkewed = L.Value.Row.counters() > 1;
  return Name + (IsSkewed ? "s" : "") + std::string(L.Tiling, 't');
}

void PseudoCodeWriter::useSourceCounters(const Piece &P) {
  Terms.Current = nullptr;
  Terms.Counters.clear();
  for (const NestLoop *L : P.Source->Loops)
    Terms.Counters.push_back(Terms.named(nameOf(*L)) * (L->CountsDown ? -1 : 1));
}

std::string PseudoCodeWriter::noteOn(const Piece &P, unsigned Depth) {
  const Level &L = P.Levels[Depth];
  std::vector<std::string> Notes;
  if (L.Threads != Sharing::None)
    Notes.emplace_back(L.Threads == Sharing::Wavefront ? "on threads, as a wavefront"
                       : L.Threads == Sharing::Around  ? "whole on each thread"
                                                       : "on threads");
  // A window of the stream has one iteration for isl, so the stream speaks for it.
  for (auto [Inner, Shape] : enumerate(P.Levels))
    if (Shape.isInRegisters() && (followsStream(P, Shape) ? P.streamDepth() : Inner) == Depth)
      Notes.push_back(Shape.Kind == Role::Lanes ? itostr(Shape.Width) + " vector lanes"
                                                : "unrolled by " + itostr(Shape.Width));
  std::vector<std::string> Kept[2];
  if (L.Kind == Role::Stream)
    for (const KeptCell &K : findKeptCells(N, bodyAround(Text, P))) {
      useSourceCounters(*K.User);
      Kept[K.IsCarried].push_back(Terms.cell(*K.Cell, K.User->copyOf(*K.Cell)));
    }
  if (!Kept[0].empty())
    Notes.push_back("in registers: " + join(Kept[0], ", "));
  if (!Kept[1].empty())
    Notes.push_back("carried in registers: " + join(Kept[1], ", "));
  return join(Notes, "; ");
}

void PseudoCodeWriter::writeLine(const std::string &Line, const std::string &Note) {
  Code += std::string(Indent, ' ') + Line + (Note.empty() ? "" : "  // " + Note) + "\n";
}

void PseudoCodeWriter::writeBlock(const std::string &Head, const std::string &Note,
                                  isl_ast_node *Body) {
  SmallVector<isl::ast_node> Children = childrenOf(isl::manage(Body));
  std::string Before = std::exchange(Code, "");
  {
    SaveAndRestore Inside(Indent, Indent + 2);
    writeNodes(Children);
  }
  std::string Inner = std::exchange(Code, std::move(Before));
  bool NeedsBraces = count_if(split(Inner, '\n'), [&](StringRef Line) {
                       return Line.find_first_not_of(' ') == Indent + 2 && Line.ltrim() != "}";
                     }) > 1;
  writeLine(Head + (NeedsBraces ? " {" : ""), Note);
  Code += Inner;
  if (NeedsBraces)
    writeLine("}");
}

void PseudoCodeWriter::writeLoop(const isl::ast_node &Node) {
  isl_ast_node *Raw = Node.get();
  isl::id Iterator = iteratorOf(Raw);
  unsigned Depth = symbolOf(Iterator) / 2;
  Contents Inside = contentsOf(Node);
  auto Found = find_if(Inside.Members, [&](const Piece *X) { return X->depth() > Depth; });
  if (Found == Inside.Members.end())
    return;
  const Piece &P = **Found;
  const Level &L = P.Levels[Depth];
  // The model counts upward; a source loop that counts down reads better as it was written.
  bool IsDown = !L.isTile() && any_of(P.Source->Loops, [&](const NestLoop *Source) {
    return Source->CountsDown && L.Value.Row.Coef == Linear::counter(Source->Depth).Coef;
  });
  auto Bound = [&](isl_ast_expr *E) {
    return Terms.text(IsDown ? Terms.readNegated(isl::manage(E)) : Terms.read(isl::manage(E)));
  };
  isl::ast_expr Test = isl::manage(isl_ast_node_for_get_cond(Raw));
  std::string Name = counterOf(P, Depth), Sign = IsDown ? "-" : "+";
  std::string Step = Terms.text(Terms.read(isl::manage(isl_ast_node_for_get_inc(Raw))));
  std::string Head = "for (" + Name + " = " + Bound(isl_ast_node_for_get_init(Raw)) + "; " + Name +
                     (IsDown ? " >" : " <") +
                     (isl_ast_expr_op_get_type(Test.get()) == isl_ast_expr_op_le ? "= " : " ") +
                     Bound(isl_ast_expr_op_get_arg(Test.get(), 1)) + "; " + Name +
                     (Step == "1" ? Sign + Sign : " " + Sign + "= " + Step) + ")";
  Terms.Iterators[Iterator.get()] = Terms.named(Name) * (IsDown ? -1 : 1);
  writeBlock(Head, noteOn(P, Depth), isl_ast_node_for_get_body(Raw));
}

void PseudoCodeWriter::writeStatement(const isl::ast_expr &Call) {
  const Piece &P = pieceOf(Call);
  Terms.Current = &P;
  Terms.Counters.clear();
  for (int I = 1; I < isl_ast_expr_op_get_n_arg(Call.get()); ++I)
    Terms.Counters.push_back(Terms.read(isl::manage(isl_ast_expr_op_get_arg(Call.get(), I))));
  const Statement &S = *P.Source;
  writeLine((S.Predicate ? "if (" + Terms.value(*S.Predicate) + ") " : "") +
                Terms.cell(*S.Write, P.copyOf(*S.Write)) + " = " + Terms.value(*S.Value) + ";",
            Text.size() > 1 ? P.Name : "");
}

void PseudoCodeWriter::writeCopy(const Copy &C, bool IsInward) {
  auto Member = find_if(C.Members, [&](const Access *A) { return IsInward || A->IsWrite; });
  const Access &A = **Member;
  useSourceCounters(
      *find_if(Text, [&](const Piece &P) { return is_contained(P.Source->accesses(), &A); }));
  std::string InBuffer = Terms.cell(A, &C);
  std::string InArray = C.Packed ? Terms.value(*C.Packed) : Terms.cell(A, nullptr);
  writeLine("copy " + (IsInward ? InBuffer + " = " + InArray : InArray + " = " + InBuffer) + ";",
            C.Panel ? "in panels of " + itostr(C.Panel->Width) : "");
}

void PseudoCodeWriter::writeNode(const isl::ast_node &Node) {
  isl_ast_node *Raw = Node.get();
  if (isl_ast_node_get_type(Raw) == isl_ast_node_for)
    return writeLoop(Node);
  if (isl_ast_node_get_type(Raw) == isl_ast_node_user)
    return writeStatement(isl::manage(isl_ast_node_user_get_expr(Raw)));
  if (isl_ast_node_get_type(Raw) != isl_ast_node_if)
    return;
  writeBlock("if (" + Terms.text(Terms.read(isl::manage(isl_ast_node_if_get_cond(Raw)))) + ")", "",
             isl_ast_node_if_get_then_node(Raw));
  if (isl_ast_node_if_has_else_node(Raw) == isl_bool_true)
    writeBlock("else", "", isl_ast_node_if_get_else_node(Raw));
}

/// A copy stands around the longest run of nodes that lie wholly inside its loop.
void PseudoCodeWriter::writeNodes(ArrayRef<isl::ast_node> Nodes) {
  auto Covers = [&](const Copy *C, const isl::ast_node &Node) {
    Contents Inside = contentsOf(Node);
    return Inside.OutermostLoop >= C->Depth && all_of(Inside.Members, [&](const Piece *P) {
             return any_of(P->Copies, [&](const auto &Own) { return Own.get() == C; });
           });
  };
  while (!Nodes.empty()) {
    const Copy *Next = nullptr;
    for (const Piece *P : contentsOf(Nodes.front()).Members)
      for (const std::shared_ptr<const Copy> &C : P->Copies)
        if (!is_contained(Filled, C.get()) && (!Next || C->Depth < Next->Depth) &&
            Covers(C.get(), Nodes.front()))
          Next = C.get();
    if (!Next) {
      writeNode(Nodes.front());
      Nodes = Nodes.drop_front();
      continue;
    }
    auto Run = Nodes.take_while([&](const isl::ast_node &Node) { return Covers(Next, Node); });
    if (Next->CopiesIn)
      writeCopy(*Next, /*IsInward=*/true);
    Filled.push_back(Next);
    writeNodes(Run);
    Filled.pop_back();
    if (Next->CopiesOut)
      writeCopy(*Next, /*IsInward=*/false);
    Nodes = Nodes.drop_front(Run.size());
  }
}

std::string PseudoCodeWriter::run() {
  if (Text.empty())
    return "";
  N.Isl.renewQuota();
  // The tests that keep sizes from overflowing, or loops from being empty, would only be noise.
  isl::set Known = isConvex(N.Context) ? N.Context : universeOfParameters(N.isl());
  isl::ast_node Tree = generateLoops(N, Text, 0, Known);
  bool IsWhole = !N.Isl.hasFailed();
  N.Isl.renewQuota();
  if (IsWhole)
    writeNodes(childrenOf(Tree));
  if (!IsWhole || N.Isl.hasFailed())
    Code = "// Too complex to print within -weft-isl-quota.\n";
  N.Isl.renewQuota();
  return Code;
}

std::string pseudoCode(const Nest &N, Pieces Text) { return PseudoCodeWriter(N, Text).run(); }

} // namespace weft
