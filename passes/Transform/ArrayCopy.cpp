#include "weft/Transform/ArrayCopy.h"
#include "Coverage.h"
#include "Transforms.h"
#include "weft/Plan/RegisterTile.h"

using namespace llvm;

namespace weft {

/// Whether the distance between two references is the same in every iteration.
static bool arePreciselyRelated(const Access &A, const Access &B) {
  return A.movesWith(B) &&
         all_of_zip(A.Subscripts, B.Subscripts, [](const Subscript &X, const Subscript &Y) {
           return X.Symbolic == Y.Symbolic;
         });
}

std::vector<std::vector<const Access *>> findCopyGroups(Pieces Text, const Array &Target) {
  std::vector<std::vector<const Access *>> Groups;
  if (Target.isScalar() || !Target.ElementType || Target.rank() == 0)
    return Groups;
  for (const Piece &P : Text)
    for (const Access *A : P.Source->accesses()) {
      if (A->Target != &Target || !A->isAffine() || A->IsConditional ||
          any_of(Text, [&](const Piece &Other) { return Other.copyOf(*A); }))
        continue;
      auto Group =
          find_if(Groups, [&](const auto &G) { return arePreciselyRelated(*G.front(), *A); });
      if (Group == Groups.end())
        Groups.push_back({A});
      else if (!is_contained(*Group, A))
        Group->push_back(A);
    }
  return Groups;
}

MaybeRefusal checkCopy(Pieces Text, const Copy &C, const StepContext &Context) {
  if (!C.Source->IsWritten)
    return std::nullopt;
  for (const Link &L : linksWithin(Text, C.Depth, Context.Deps, /*WithRedundant=*/true)) {
    const Dependence &D = *L.Source;
    bool FromInside = is_contained(C.Members, D.FromAccess);
    // A cell that is only overwritten after its last use in the buffer does no harm.
    if (FromInside != is_contained(C.Members, D.ToAccess) &&
        !(FromInside && D.Kind == DependenceKind::Anti && !C.CopiesOut))
      return Refusal{"Dependence", "the buffer would miss " + describe(Context.N, D),
                     locationOf(*D.To, *D.ToAccess)};
  }
  return std::nullopt;
}

/// The largest expression that is computed from just \p Read and invariants, and is its only use.
static const Expr *findPackable(const Statement &S, const Access &Read) {
  DenseMap<const Expr *, SmallVector<const Expr *, 2>> Users;
  const Expr *Best = nullptr;
  bool IsGuarded = S.Predicate != nullptr;
  forEachNode(S.roots(), [&](const Expr &E) {
    Best = E.Read == &Read ? &E : Best;
    IsGuarded |= E.Guard || (E.Read && E.Read->Address);
    for (const Expr *Operand : E.Operands)
      if (!is_contained(Users[Operand], &E))
        Users[Operand].push_back(&E);
  });
  const Expr *Load = Best;
  while (!IsGuarded && !S.Write->Address && Users[Best].size() == 1) {
    const Expr *User = Users[Best].front();
    // A product that may contract with the next sum would lose that chance in a buffer.
    if (User->Kind != Expr::Op || needsGuard(User->instruction()) ||
        !(User->Type->isFloatTy() || User->Type->isDoubleTy() || User->Type->isIntegerTy(32)) ||
        !all_of(User->Operands, [&](const Expr *E) { return E == Best || E->IsInvariant; }) ||
        (User->instruction().getOpcode() == Instruction::FMul &&
         User->instruction().hasAllowContract() && any_of(Users[User], [](const Expr *E) {
           return E->Kind != Expr::Op || E->instruction().getOpcode() != Instruction::FMul;
         })))
      break;
    Best = User;
  }
  return Best == Load ? nullptr : Best;
}

/// Orders the dimensions as the loops of \p P walk them, and makes panels for a register tile.
static void layOut(Copy &C, const Piece &P, const Frame &F, const Access &Leader, bool IsOnlyUser) {
  std::vector<unsigned> LastMoved(C.Source->rank());
  for (unsigned Depth = C.Depth; Depth < P.depth(); ++Depth) {
    bool IsWindow = Depth > P.streamDepth() && followsStream(P, P.Levels[Depth]);
    Point Step = subscriptStep(Leader, F.Steps[IsWindow ? P.streamDepth() : Depth]);
    for (auto [D, Moved] : enumerate(LastMoved))
      Moved = Step[D] != 0 ? Depth + 1 : Moved;
  }
  append_range(C.Order, seq(C.Source->rank()));
  stable_sort(C.Order, [&](unsigned A, unsigned B) { return LastMoved[A] < LastMoved[B]; });

  // One strip of the panel is what one register tile reads, so the stream walks it in order.
  unsigned Dimension = C.Order.back(), Depth = LastMoved[Dimension] - 1;
  if (!IsOnlyUser || C.CopiesOut || LastMoved[Dimension] <= P.streamDepth() + 1 ||
      followsStream(P, P.Levels[Depth]))
    return;
  const Level &Across = P.Levels[Depth];
  Poly Offset = Leader.Subscripts[Dimension].poly() - Across.Value.poly();
  if (!linearPart(Offset).isConstant() || !all_of(C.Members, [&](const Access *A) {
        return A->Subscripts[Dimension] == Leader.Subscripts[Dimension];
      }))
    return;
  C.Panel = {Dimension, Across.Width, Offset};
  std::rotate(C.Order.begin(), C.Order.end() - 1, C.Order.end());
}

MaybeRefusal arrayCopy(const Target &T) {
  const Nest &N = T.Context.N;
  LoopRange Loop = T.loop();
  StringRef Name = T.Request.Other;
  auto Source = find_if(N.Arrays, [&](const Array &A) { return isCalled(N, A, Name); });
  if (Source == N.Arrays.end())
    return shapeRefusal("the nest has no array '" + Name + "'");
  if (Loop.Depth > T.Through.streamDepth())
    return shapeRefusal("loop " + T.Request.Loops.front() + " is unrolled");
  if (!T.Context.Core.CanAllocate)
    return shapeRefusal("a buffer needs malloc, which this build may not call");
  auto Groups = findCopyGroups(Loop.Text, *Source);
  size_t Chosen = T.Request.Numbers.empty() ? 0 : T.Request.Numbers.front();
  if (Chosen >= Groups.size())
    return Refusal{"Subscript", "no reference to '" + nameOf(N, *Source) + "' in loop " +
                                    T.Request.Loops.front() +
                                    " is affine, certain to run and not yet copied"};

  auto C = std::make_shared<Copy>();
  C->Source = &*Source;
  C->Depth = Loop.Depth;
  // Without a number, all groups share the buffer, as those that the loop writes and reads must.
  for (auto [Index, Group] : enumerate(Groups))
    if (Index == Chosen || T.Request.Numbers.empty())
      append_range(C->Members, Group);
  SmallVector<const Piece *> Users;
  for (const Piece &P : Loop.Text)
    if (any_of(P.Source->accesses(), [&](const Access *A) { return is_contained(C->Members, A); }))
      Users.push_back(&P);
  C->CopiesOut = any_of(C->Members, [](const Access *A) { return A->IsWrite; });
  C->CopiesIn = !C->CopiesOut ||
                !isWrittenFirst(Loop.Text, C->Depth, T.Context.Deps,
                                [&](const Access &A) { return is_contained(C->Members, &A); });
  if (C->Members.size() == 1 && !C->CopiesOut)
    C->Packed = findPackable(*Users.front()->Source, *C->Members.front());

  const Piece &Main =
      **max_element(Users, [](const Piece *A, const Piece *B) { return A->depth() < B->depth(); });
  std::optional<Frame> F = Frame::of(Main);
  if (!F)
    return shapeRefusal("the loops around '" + nameOf(N, *Source) + "' skip points");
  std::vector<const Access *> Own = Main.Source->accesses();
  layOut(*C, Main, *F, **find_if(Own, [&](const Access *A) { return is_contained(C->Members, A); }),
         Users.size() == 1);
  for (Piece &P : Loop.Text)
    P.Copies.push_back(C);
  return std::nullopt;
}

} // namespace weft
