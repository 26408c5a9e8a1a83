// Array copy for any nest, after Qing Yi, "Applying Data Copy to Improve Memory Performance of
// General Array Computations".
//
// References are taken in the order of the text. Each joins those at a constant distance from it,
// and the group is copied at the outermost loop where no other reference interferes, the buffer
// fits the limits, and going further in would lose reuse. References outside that loop are left
// to form a group of their own, so a buffer is filled and emptied at most once for each run.
#include "Forced.h"
#include "weft/Transform/ArrayCopy.h"

using namespace llvm;

namespace weft {

/// The cost model is not exact, so a copy must promise this much.
constexpr double LeastCopyGain = 1.05;
/// The trip count that stands for any, when sizes are to be ignored.
constexpr double EagerIterations = 64;

/// \p P with the group of \p Member copied.
static OrRefusal<Plan> copyGroup(const Plan &P, const Access &Member, const Step &Request,
                                 const StepContext &Context, const Sizes &Assumed) {
  const Nest &N = Context.N;
  Refusal Reason{"NoGain", "no buffer within -weft-copy-max-bytes and -weft-copy-max-dims would "
                           "be read more than once"};
  const Piece &User =
      *find_if(P.Text, [&](const Piece &X) { return is_contained(X.Source->accesses(), &Member); });
  for (unsigned Depth = 0; Depth < User.depth(); ++Depth) {
    std::optional<Step> Copy =
        placeCopy(P, *Member.Target, Member, Depth, Request.Other.empty(), Context, Assumed);
    if (!Copy)
      break;
    Depth = *findLevel(N, User, Copy->Loops.front());
    if (!Request.Loops.empty() && findLevel(N, User, Request.Loops.front()) != Depth)
      continue;
    Plan Trial = P;
    MaybeRefusal Problem = applyChecked(Trial, *Copy, Context);
    if (!Problem)
      return Trial;
    Reason = *Problem;
  }
  return Reason;
}

/// Whether \p P copies \p A from a tile that the innermost loop walks across rows of unknown
/// length. At some lengths all those rows share one set of the cache, which no estimate of the
/// average shows.
static bool avoidsConflicts(const Plan &P, const Access &A) {
  return any_of(P.Text, [&](const Piece &X) {
    const Copy *C = X.copyOf(A);
    return C && any_of(ArrayRef(X.Levels).take_front(C->Depth), std::mem_fn(&Level::isTile)) &&
           !C->Source->Strides[C->Order.back()].asConstant();
  });
}

/// Whether \p A could go to a buffer, and does not yet.
static bool awaitsCopy(const Plan &P, const Access &A) {
  return any_of(findCopyGroups(P.Text, *A.Target),
                [&](const auto &Group) { return is_contained(Group, &A); });
}

MaybeRefusal copyArrays(Plan &P, const Step &Request, const StepContext &Context,
                        const CostModel &Costs) {
  const Nest &N = Context.N;
  bool IsNamed = !Request.Other.empty();
  Sizes Assumed = Context.Opts.Eager ? Sizes(N.Loops.size(), EagerIterations) : Costs.sizes();
  size_t Before = P.Steps.size();
  MaybeRefusal Reason;
  for (const Statement &S : N.Statements)
    for (const Access *A : S.accesses()) {
      if ((IsNamed && !isCalled(N, *A->Target, Request.Other)) || !awaitsCopy(P, *A))
        continue;
      OrRefusal<Plan> Copied = copyGroup(P, *A, Request, Context, Assumed);
      if (!Copied) {
        if (!Reason || Copied.refusal().Kind == StringRef("Dependence"))
          Reason = Copied.refusal();
      } else if (IsNamed || Context.Opts.Eager || avoidsConflicts(*Copied, *A) ||
                 Costs.cycles(Copied->Text, 0) * LeastCopyGain < Costs.cycles(P.Text, 0)) {
        P = std::move(*Copied);
      } else {
        Reason = {"NoGain", "no copy is expected to save more cache misses than it costs"};
      }
    }
  if (P.Steps.size() > Before)
    return std::nullopt;
  return Reason.value_or(
      Refusal{"Subscript", "no reference to " + (IsNamed ? "'" + Request.Other + "'" : "an array") +
                               " is affine, certain to run and not yet copied"});
}

} // namespace weft
