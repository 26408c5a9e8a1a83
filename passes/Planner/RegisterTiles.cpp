// Candidates that make a perfect nest one register tile, with cache tiles and copies around it.
//
// Any loop may be the stream, the lanes or the jammed loop. Each assignment that the strides make
// plausible is priced at one shape; the best few are then priced at every shape.
#include "Search.h"
#include "weft/Transform/ArrayCopy.h"

using namespace llvm;

namespace weft {

constexpr unsigned None = ~0U;

constexpr size_t AssignmentsRefined = 3, CandidatesChecked = 8;

class TileSearch {
public:
  TileSearch(Search &Owner, const Plan &Nest, unsigned Depth, const BandFacts &Facts);
  Choice run();

private:
  /// Depths of loops.
  struct Assignment {
    unsigned Stream, Lanes, Jammed;
    /// The loop that the stream is skewed by, so that its rows can run side by side.
    unsigned SkewedBy = None;
    int64_t SkewFactor = 1;
  };
  struct Shape {
    int64_t Vectors = 1, Rows = 1, Window = 1;
  };
  enum class Blocks : uint8_t { Whole, WholeCopied, Panels, Squares };

  std::vector<Assignment> findAssignments() const;
  std::vector<Shape> shapesFor(const Assignment &A) const;
  std::vector<Blocks> blocksFor(const Assignment &A) const;
  std::vector<std::pair<unsigned, int64_t>> cacheTiles(const Assignment &A, const Shape &S,
                                                       Blocks B) const;
  bool arrangeLoops(Plan &P, const Assignment &A, const Shape &S, Blocks B) const;
  void addCopies(Plan &P, const Assignment &A) const;
  Choice build(const Assignment &A, const Shape &S, Blocks B) const;
  bool isAcross(unsigned Loop, const Assignment &A) const {
    return Loop != None && Loop != A.Stream;
  }
  std::vector<std::string> names(ArrayRef<unsigned> Depths) const { return namesOf(First, Depths); }

  Search &Owner;
  const StepContext &Context;
  const Plan &Nest;
  const Piece &First;
  unsigned Depth;
  const BandFacts &Facts;
  std::vector<Movement> Moves;
  /// The iterations of each loop, where a constant bounds them.
  std::vector<double> Limits;
  int64_t Bytes, Lanes;
  bool IsTileable;
};

TileSearch::TileSearch(Search &Owner, const Plan &Nest, unsigned Depth, const BandFacts &Facts)
    : Owner(Owner), Context(Owner.Context), Nest(Nest), First(Nest.Text.front()), Depth(Depth),
      Facts(Facts), Moves(First.depth()), Limits(First.depth(), INFINITY),
      Bytes(widestBytes(Context.N, Nest.Text)), Lanes(Context.Core.lanesOf(Bytes)),
      IsTileable(none_of(Facts, std::mem_fn(&LoopFacts::RunsBackward))) {
  std::optional<Frame> F = Frame::of(First);
  for (unsigned D = Depth; D < First.depth() && F; ++D) {
    Moves[D] = movementAlong(Context.N, Nest.Text, D);
    Window W(First, *F, Owner.Costs.sizes(), Depth);
    if (W.isBounded(First.Levels[D].Value.Row))
      Limits[D] = W.span(First.Levels[D].Value.Row);
  }
}

std::vector<TileSearch::Assignment> TileSearch::findAssignments() const {
  SmallVector<unsigned> Loops = to_vector(seq(Depth, First.depth())), OrNone = Loops;
  OrNone.push_back(None);
  // Loops that cannot be tiled keep their order among those that carry dependences.
  unsigned LastCarrier = Depth;
  for (unsigned D : Loops)
    LastCarrier = Facts[D].Carries ? D : LastCarrier;
  auto MayMove = [&](unsigned D) {
    return D == None || IsTileable || !Facts[D].Carries || D == LastCarrier;
  };

  std::vector<Assignment> Found;
  // A row that reads ahead in the row above must trail it by two.
  if (unsigned Last = First.depth() - 1;
      Last == Depth + 1 && Facts[Last].RunsBackward && Facts[Last].Recurs)
    Found = {{Last, Depth, None, Depth, 2}, {Last, None, Depth, Depth, 2}};
  for (unsigned Stream : reverse(Loops))
    for (unsigned Across : OrNone)
      for (unsigned Jammed : OrNone) {
        const Movement &Along = Moves[Stream];
        bool Accumulates = Along.WriteStays, Recurs = Facts[Stream].Recurs;
        if (Jammed == Stream || (Jammed == Across && Jammed != None) || !MayMove(Stream) ||
            !MayMove(Across) || !MayMove(Jammed) ||
            !(Accumulates || Along.SomeIsUnit || Stream + 1 == First.depth()))
          continue;
        if (Across != None &&
            (Lanes == 1 || Limits[Across] < 2 ||
             (Across == Stream
                  ? Facts[Stream].RecursInOrder || !Along.SomeIsUnit
                  : (Moves[Across].WriteStays && !(Recurs && Facts[Across].Recurs)) ||
                        (!Recurs && !(Along.SomeIsStrided && Moves[Across].SomeIsUnit) &&
                         !Along.SomeStays))))
          continue;
        if (Jammed != None && (Limits[Jammed] < 2 || Moves[Jammed].AllStay ||
                               !(Moves[Jammed].SomeStays || Moves[Jammed].VariableStays ||
                                 Moves[Jammed].HasNeighbours || (Recurs && Across == None))))
          continue;
        Assignment A{Stream, Across, Jammed};
        unsigned Beside = isAcross(Across, A) ? Across : Jammed;
        bool IsChained = Beside != None && Facts[Beside].Recurs && Across != Stream;
        if (!(IsChained && Beside == Across))
          Found.push_back(A);
        if (IsChained && IsTileable && Recurs && (!Accumulates || Along.WriteMoves) &&
            (Beside == Jammed || Jammed == None))
          Found.push_back({Stream, Across, Jammed, Beside});
      }
  return Found;
}

/// The likeliest shape comes first.
std::vector<TileSearch::Shape> TileSearch::shapesFor(const Assignment &A) const {
  bool HasRows = A.Jammed != None, IsRoomy = Context.Core.VectorRegisters >= 32;
  std::vector<Shape> Shapes;
  if (A.Lanes == None)
    Shapes = HasRows ? std::vector<Shape>{{1, 8}, {1, 6}, {1, 4}, {1, 2}} : std::vector<Shape>{{}};
  else if (A.Lanes == A.Stream)
    Shapes = HasRows ? std::vector<Shape>{{1, 4}, {1, 2}, {1, 8}, {2, 2}, {2, 4}}
                     : std::vector<Shape>{{2}, {1}, {4}};
  else if (HasRows)
    Shapes = {{IsRoomy ? 4 : 2, 6},
              {3, IsRoomy ? 8 : 4},
              {2, IsRoomy ? 8 : 4},
              {2, 5},
              {2, 3},
              {4, 2},
              {1, 8},
              {1, 4},
              {2, 2}};
  else if (Moves[A.Lanes].SomeIsStrided || A.SkewedBy != None)
    Shapes = {{2, 1, Lanes}, {1, 1, Lanes}, {2, 1, 2 * Lanes}, {4, 1, Lanes}, {2}, {8}};
  else
    Shapes = {{8}, {4}, {2}, {1}};
  for (Shape &S : Shapes) {
    if (HasRows)
      S.Rows = int64_t(std::min(double(S.Rows), Limits[A.Jammed]));
    if (A.Lanes != None)
      S.Vectors = int64_t(std::min(double(S.Vectors), std::ceil(Limits[A.Lanes] / double(Lanes))));
  }
  erase_if(Shapes, [&](const Shape &S) { return S.Window * S.Vectors > 64; });
  return Shapes;
}

std::vector<TileSearch::Blocks> TileSearch::blocksFor(const Assignment &A) const {
  std::vector<Blocks> Choices{Blocks::Whole};
  unsigned Height = First.depth() - Depth;
  bool HasReuse = any_of(seq(Depth, First.depth()),
                         [&](unsigned D) { return D != A.Stream && Moves[D].SomeStays; });
  if (HasReuse && (Height > 3 || !Moves[A.Stream].WriteStays || A.Jammed == None))
    Choices.push_back(Blocks::WholeCopied);
  if (isAcross(A.Lanes, A) && A.Jammed != None && Moves[A.Stream].WriteStays)
    Choices.push_back(Blocks::Panels);
  else if (Height > 1 && IsTileable && A.SkewedBy == None &&
           (Moves[A.Stream].SomeIsStrided || (HasReuse && Height > 2)))
    Choices.push_back(Blocks::Squares);
  return Choices;
}

/// Each tiled loop and its size, outermost tile first.
std::vector<std::pair<unsigned, int64_t>> TileSearch::cacheTiles(const Assignment &A,
                                                                 const Shape &S, Blocks B) const {
  const Machine &Core = Context.Core;
  auto Multiple = [](int64_t Size, int64_t Of) { return std::max(Of, Size / Of * Of); };
  std::vector<std::pair<unsigned, int64_t>> Tiles;
  if (B == Blocks::Panels) {
    // One panel of rows fills half of L1, a block of columns much of L2, and the block of rows a
    // buffer, after Goto and van de Geijn. Successive tiles then lie side by side in the result.
    int64_t Width = S.Vectors * Lanes;
    int64_t Length = Multiple(std::min<int64_t>(Core.L1Bytes / 12 / Bytes, 384), 32);
    int64_t Filled =
        int64_t(std::min(double(Length), Limits[A.Stream])) * std::max<int64_t>(Bytes, 4);
    Tiles = {
        {A.Jammed,
         Multiple(std::min<int64_t>(Context.Opts.CopyMaxBytes, 8 * Core.L2Bytes) / Filled, S.Rows)},
        {A.Stream, Length},
        {A.Lanes, Multiple(Core.L2Bytes / 2 / Filled, Width)}};
  } else if (B == Blocks::Squares) {
    int64_t Side = std::max<int64_t>(8, Core.L1Bytes / 64 / Bytes);
    for (unsigned D = Depth; D < First.depth(); ++D)
      if (D == A.Stream || D == A.Lanes || D == A.Jammed || Moves[D].SomeIsUnit ||
          Moves[D].SomeStays)
        Tiles.emplace_back(
            D, Multiple(D == A.Lanes && D == A.Stream && !Moves[D].SomeIsStrided ? 8 * Side : Side,
                        D == A.Jammed  ? S.Rows
                        : D == A.Lanes ? S.Vectors * Lanes
                                       : S.Window));
  }
  erase_if(Tiles,
           [&](const auto &Tile) { return Limits[Tile.first] <= 1.25 * double(Tile.second); });
  return Tiles;
}

bool TileSearch::arrangeLoops(Plan &P, const Assignment &A, const Shape &S, Blocks B) const {
  SmallVector<unsigned> Outer, Sums;
  for (unsigned D = Depth; D < First.depth(); ++D)
    if (D != A.Stream && D != A.Lanes && D != A.Jammed)
      (Moves[D].WriteStays && Moves[A.Stream].WriteStays ? Sums : Outer).push_back(D);
  // Loops with short strides go inside.
  if (IsTileable || none_of(Outer, [&](unsigned D) { return Facts[D].Carries; }))
    stable_sort(
        Outer, [&](unsigned X, unsigned Y) { return strideRank(First, X) > strideRank(First, Y); });

  SmallVector<unsigned> Inner;
  for (unsigned D : {A.Jammed, A.Lanes})
    if (isAcross(D, A))
      Inner.push_back(D);
  append_range(Inner, Sums);
  Inner.push_back(A.Stream);

  auto Tiles = cacheTiles(A, S, B);
  if (!Sums.empty() && !IsTileable)
    erase_if(Tiles, [&](const auto &Tile) { return Tile.first == A.Stream; });
  SmallVector<unsigned> Final = to_vector(concat<unsigned>(Outer, Inner)),
                        Tiled = to_vector(make_first_range(Tiles));
  if (Tiles.empty())
    return B != Blocks::Squares && Owner.attempt(P, {StepKind::Interchange, names(Final)});
  // The tile loops appear where the first tiled loop stands.
  SmallVector<unsigned> Gathered;
  for (unsigned D : Outer)
    if (!is_contained(Tiled, D))
      Gathered.push_back(D);
  append_range(Gathered, Tiled);
  for (unsigned D : Inner)
    if (!is_contained(Tiled, D))
      Gathered.push_back(D);
  erase_if(Final, [&](unsigned D) { return is_contained(Outer, D) && !is_contained(Tiled, D); });
  auto Sizes = make_second_range(Tiles);
  return Owner.attempt(P, {StepKind::Interchange, names(Gathered)}) &&
         Owner.attempt(P, {StepKind::Tile, names(Tiled), {Sizes.begin(), Sizes.end()}}) &&
         Owner.attempt(P, {StepKind::Interchange, names(Final)});
}

/// Copies each operand that the stream walks and the loops around it use again.
void TileSearch::addCopies(Plan &P, const Assignment &A) const {
  std::optional<Frame> F = Frame::of(First);
  for (const Array &Source : Context.N.Arrays)
    for (const std::vector<const Access *> &Group : findCopyGroups(Nest.Text, Source)) {
      const Access &Member = *Group.front();
      if (!F || any_of(Group, [](const Access *X) { return X->IsWrite; }) ||
          subscriptStep(Member, F->Steps[A.Stream]) == Point{})
        continue;
      auto Distance = [&](unsigned Loop) {
        return Location{&Source}.distance(Context.N, subscriptStep(Member, F->Steps[Loop]));
      };
      bool IsInOrder = Distance(A.Stream) == 1 &&
                       (!isAcross(A.Lanes, A) || Distance(A.Lanes) == 0) &&
                       (A.Jammed == None || A.Lanes == A.Stream || Distance(A.Jammed) == 0);
      // The many references of a stencil or a filter already share their lines.
      bool IsGathered = A.Lanes != None && std::abs(Distance(A.Lanes).value_or(2)) > 1;
      if (IsInOrder || (Group.size() > 2 && !IsGathered) ||
          (Source.rank() == 1 && Distance(A.Stream) == 1))
        continue;
      if (std::optional<Step> Copy =
              placeCopy(P, Source, Member, Depth, true, Context, Owner.Costs.sizes()))
        if (Plan Trial = P; Owner.attempt(Trial, *Copy))
          P = std::move(Trial);
    }
}

Choice TileSearch::build(const Assignment &A, const Shape &S, Blocks B) const {
  Plan P = Nest;
  auto Jam = [&](StepKind Kind, unsigned Loop, int64_t Width) {
    return Loop == None || Width == 1 || Owner.attempt(P, {Kind, names(Loop), {Width}});
  };
  int64_t Width =
      A.Lanes == None
          ? 1
          : std::min(S.Vectors * Lanes,
                     int64_t(PowerOf2Ceil(uint64_t(std::min(Limits[A.Lanes], 1024.0)))));
  if ((A.SkewedBy != None &&
       !Owner.attempt(
           P, {StepKind::Skew, names(A.Stream), {A.SkewFactor}, names(A.SkewedBy).front()})) ||
      !arrangeLoops(P, A, S, B) || !Jam(StepKind::UnrollJam, A.Stream, S.Window) ||
      !Jam(StepKind::UnrollJam, A.Jammed, S.Rows) || !Jam(StepKind::Vectorize, A.Lanes, Width))
    return {};
  if (B == Blocks::WholeCopied || B == Blocks::Panels) {
    size_t Before = P.Steps.size();
    addCopies(P, A);
    if (B == Blocks::WholeCopied && P.Steps.size() == Before)
      return {};
  }
  auto IsFree = [&](unsigned D) { return !isAcross(D, A) || !Facts[D].Carries; };
  for (Piece &X : P.Text) {
    X.Facts.AreLanesIndependent = IsFree(A.Lanes);
    X.Facts.IsIndependent = IsFree(A.Lanes) && IsFree(A.Jammed);
  }
  return Owner.priced(std::move(P), Depth);
}

/// The data is often smaller than assumed, and then only the core's time counts.
static double rankOf(const Choice &C) { return C.Cycles + 0.5 * C.Parts.Core; }

Choice TileSearch::run() {
  std::vector<Choice> Candidates;
  std::vector<std::pair<double, Assignment>> Ranked;
  auto Try = [&](const Assignment &A, const Shape &S) {
    double Least = INFINITY;
    for (Blocks B : blocksFor(A))
      if (Choice C = Owner.Budget > 0 ? build(A, S, B) : Choice(); std::isfinite(C.Cycles)) {
        Least = std::min(Least, C.Cycles);
        Candidates.push_back(std::move(C));
      }
    return Least;
  };
  for (const Assignment &A : findAssignments()) {
    std::vector<Shape> Shapes = shapesFor(A);
    // A long body may fit only the last and smallest shape.
    double Cycles = Try(A, Shapes.front());
    Ranked.emplace_back(std::isfinite(Cycles) ? Cycles : Try(A, Shapes.back()), A);
  }
  stable_sort(Ranked, less_first());
  for (const auto &[Cycles, A] : ArrayRef(Ranked).take_front(AssignmentsRefined))
    if (Cycles < 2 * Ranked.front().first)
      for (std::vector<Shape> Shapes = shapesFor(A); const Shape &S : drop_begin(Shapes))
        Try(A, S);

  // The check may show that some arrays cannot stay in registers, which changes the price.
  stable_sort(Candidates, [](const Choice &X, const Choice &Y) { return rankOf(X) < rankOf(Y); });
  Choice Best;
  for (Choice &C : MutableArrayRef(Candidates).take_front(CandidatesChecked))
    if (rankOf(C) * 1.01 < rankOf(Best) && Owner.isLegal(C.Candidate, Depth))
      if (Choice Checked = Owner.priced(std::move(C.Candidate), Depth);
          rankOf(Checked) < rankOf(Best))
        Best = std::move(Checked);
  return Best;
}

Choice Search::tryRegisterTiles(const Plan &P, unsigned Depth, const BandFacts &Facts) {
  return TileSearch(*this, P, Depth, Facts).run();
}

} // namespace weft
