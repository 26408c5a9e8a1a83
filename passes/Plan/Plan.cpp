#include "weft/Plan/Plan.h"

using namespace llvm;

namespace weft {

unsigned Piece::streamDepth() const {
  return find_if(Levels, [](const Level &L) { return L.Kind == Role::Stream; }) - Levels.begin();
}

unsigned Piece::threadDepth() const {
  return find_if(Levels, [](const Level &L) { return L.Threads != Sharing::None; }) -
         Levels.begin();
}

const Copy *Piece::copyOf(const Access &A) const {
  for (const std::shared_ptr<const Copy> &C : Copies)
    if (is_contained(C->Members, &A))
      return C.get();
  return nullptr;
}

const Expr *Piece::readFor(const Expr *E) const {
  const Expr *Read = E->Read ? E : nullptr;
  if (any_of(Copies, [&](const auto &C) { return C->Packed == E; }))
    forEachNode(E, [&](const Expr &Node) { Read = Node.Read ? &Node : Read; });
  return Read;
}

/// Whether \p S runs only along the borders of its box, as the edge cases of a stencil do.
static bool isBorder(const Statement &S) {
  isl::basic_set_list Parts = isl::manage(isl_set_get_basic_set_list(S.Domain.get()));
  int Count = isl_basic_set_list_size(Parts.get());
  return Count > 1 && all_of(seq(Count), [&](int Index) {
           isl::set Part =
               isl::manage(isl_set_from_basic_set(isl_basic_set_list_get_at(Parts.get(), Index)));
           return any_of(seq(S.depth()), [&](unsigned D) {
             std::optional<int64_t> Span = constantSpan(valuesOf(Part, Poly::symbol(D)));
             return Span && (!S.Extents[D] || *Span * 16 <= S.Extents[D]);
           });
         });
}

Plan Plan::original(const Nest &N) {
  Plan Result;
  for (const Statement &S : N.Statements) {
    Piece P{&S, "S" + std::to_string(S.Id), S.Domain};
    P.Shared = Result.Text.empty() ? 0 : commonDepth(*Result.Text.back().Source, S);
    P.Share = isBorder(S) ? 0.01 : 1;
    for (const NestLoop *L : S.Loops)
      P.Levels.push_back({.Loop = L->Id, .Value = {Linear::counter(L->Depth), {}}});
    Result.Text.push_back(std::move(P));
  }
  return Result;
}

SmallVector<Pieces, 4> childrenAt(Pieces Text, unsigned Depth) {
  SmallVector<Pieces, 4> Children;
  while (!Text.empty()) {
    size_t Size = 1;
    while (Size < Text.size() && Text[Size].Shared > Depth)
      ++Size;
    Children.push_back(Text.take_front(Size));
    Text = Text.drop_front(Size);
  }
  return Children;
}

unsigned sharedDepth(Pieces Text) {
  unsigned Depth = Text.front().depth();
  for (const Piece &P : Text.drop_front())
    Depth = std::min(Depth, P.Shared);
  return Depth;
}

bool isPerfect(Pieces Text) {
  return all_of(Text, [Depth = sharedDepth(Text)](const Piece &P) { return P.depth() == Depth; });
}

bool isOneBody(Pieces Text) {
  const Piece &First = Text.front();
  return isPerfect(Text) && all_of(Text, [&](const Piece &X) {
           return X.Source->depth() == First.Source->depth() && isEqual(X.Domain, First.Domain) &&
                  all_of_zip(X.Levels, First.Levels,
                             [](const Level &A, const Level &B) { return A.Value == B.Value; });
         });
}

const Piece &deepestOf(Pieces Text) {
  return *std::ranges::max_element(
      Text, {}, [](const Piece &P) { return std::pair(P.Source->depth(), P.Share); });
}

int64_t widestBytes(const Nest &N, Pieces Text) {
  int64_t Widest = 1;
  for (const Piece &P : Text)
    forEachNode(P.Source->Value, [&](const Expr &E) {
      bool IsData = &E == P.Source->Value || E.Read ||
                    (!E.IsInvariant &&
                     (E.Type->isFloatingPointTy() || isa_and_nonnull<BinaryOperator>(E.Source)) &&
                     !E.Type->isIntegerTy(64));
      Widest = std::max(Widest, IsData ? N.bytesOf(E.Type) : 1);
    });
  return Widest;
}

} // namespace weft
