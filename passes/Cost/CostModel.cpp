#include "weft/Cost/CostModel.h"
#include "weft/Cost/Bounds.h"

using namespace llvm;

namespace weft {

/// A larger body gains nothing more, and LLVM's back end takes seconds over it.
constexpr int64_t MaxOpsPerRegister = 20;
/// LLVM spills several times this, and the stack may grow by only 8 KB.
constexpr double MaxSpillBytes = 1536;
/// Starting the stream again, with the accumulators still in registers.
constexpr double RoundCycles = 4;
constexpr double PrefetchedStreams = 8, RaggedLanesFactor = 1.25;
/// An out-of-order core overlaps this much of one run of a recurrence with the next.
constexpr double OverlappedSteps = 12;

/// A statement that runs alone, in a loop's edge or between loops.
static double scalarCycles(const Statement &S, const Machine &Core) {
  double Cycles = 1;
  forEachNode(S.roots(), [&](const Expr &E) {
    Cycles += E.IsInvariant ? 0 : E.Kind == Expr::Op ? Core.timingOf(E.instruction()).Issue : 0.5;
  });
  return Cycles;
}

static double scalarCycles(Pieces Text, const Machine &Core) {
  double Cycles = 0;
  for (const Piece &P : Text)
    Cycles += scalarCycles(*P.Source, Core);
  return Cycles;
}

/// Whether the diagonal of a triangle ties the loops \p A and \p B of \p P to each other.
static bool formTriangle(const Piece &P, const Level &A, const Level &B) {
  auto IsClipped = [&](unsigned D) { return B.Value.Row.Coef[D] && P.Source->HasOwnBounds[D]; };
  return P.Cuts.empty() && A.Value != B.Value && none_of(seq(MaxDepth), IsClipped) &&
         any_of(P.Source->Slants, [&](const Point &Row) {
           return A.Value.Row.along(Row) != 0 && B.Value.Row.along(Row) != 0;
         });
}

double CostModel::tileCycles(Pieces Text, const Frame &F) const {
  std::optional<RegisterTile> Tile = buildRegisterTile(N, Text);
  if (!Tile || Tile->isTooScattered(N, Core))
    return INFINITY;
  const Piece &P = Text.front();
  TilePrice Price = priceTile(N, *Tile, Core);
  bool IsJammed = any_of(drop_begin(P.Levels, Tile->StreamDepth + 1),
                         [&](const Level &L) { return !followsStream(P, L); });
  if (IsJammed && (count_if(Tile->Ops, std::mem_fn(&TileOp::IsLive)) >
                       MaxOpsPerRegister * Core.VectorRegisters ||
                   Price.Spills * double(Core.VectorBits) / 8 > MaxSpillBytes))
    return INFINITY;
  if (IsJammed && Tile->mayThrash(Core.L1Ways) && any_of(Tile->Families, [](const Family &X) {
        return !X.Where.Buffer && any_of(X.Where.Target->Strides, [](const Poly &Stride) {
          return !Stride.isZero() && Stride.content() % ThrashingStride == 0;
        });
      }))
    Price.Body *= 3;

  Window Run(P, F, Assumed, Tile->StreamDepth);
  double Points = 1, Skew = 0, Waste = 1, FullShare = 1, Scalar = scalarCycles(Text, Core);
  for (unsigned Depth = Tile->StreamDepth + 1; Depth < P.depth(); ++Depth) {
    const Level &L = P.Levels[Depth];
    if (followsStream(P, L))
      continue;
    Points *= double(L.Width);
    for (unsigned D = 0; D < MaxDepth; ++D)
      if (F.Steps[Tile->StreamDepth][D] != 0)
        Skew += double(std::abs(F.Steps[Depth][D]) * (L.Width - 1));
    // The last tile along this loop is partial: it costs a whole one, or runs without the jam.
    auto Outer = find_if(reverse(P.Levels),
                         [&](const Level &T) { return T.isTile() && T.Value == L.Value; });
    Window Around(P, F, Assumed, P.Levels.rend() - Outer - 1);
    double Extent = Around.span(L.Value.Row), Width = double(L.Width);
    double Left =
        Around.isExact(L.Value.Row) ? std::fmod(Extent, Width) : std::min(Extent, Width / 2);
    // The rows of a triangle are half as long, and the diagonal cuts a tile in each.
    if (L.Kind == Role::Lanes && !Around.isBounded(L.Value.Row) &&
        any_of(P.Levels, [&](const Level &X) { return formTriangle(P, X, L); })) {
      Extent /= 2;
      Left = std::min(Extent, Width / 2);
    }
    double Full = std::max(0.0, Extent - Left);
    FullShare *= Full / Extent;
    Waste *= (Full + (Left > 0) * Width * 1.5) / Extent;
  }
  double Iterations = Run.span(P.Levels[Tile->StreamDepth].Value.Row), Width = double(Tile->Window);
  // A cut at a pivot leaves half of each row, on average.
  for (const Cut &C : P.Cuts)
    if (C.Size == 1 && C.Value.Row.Coef == P.Levels[Tile->StreamDepth].Value.Row.Coef)
      Iterations = std::ceil(Iterations / 2);
  // Each row beyond those that the hardware prefetchers follow well slows them all. Skewed
  // rows are bound by their recurrence, and short ones are in the cache.
  if (double Streams = double(Tile->countStreams(N)); Streams > PrefetchedStreams &&
                                                      Iterations >= 48 && Skew == 0 &&
                                                      !followsStream(P, P.Levels.back()))
    Price.Body += Streams * Width * double(widestBytes(N, Text)) / LineBytes *
                  std::min(12.0, (Streams - PrefetchedStreams) / 4);
  double Rest = Run.isExact(P.Levels[Tile->StreamDepth].Value.Row) && Skew == 0
                    ? std::fmod(Iterations, Width)
                    : (Width - 1) / 2;
  if (Iterations < Width)
    Rest = Iterations;
  double Edges = Rest * Points * Scalar;
  if (LastWindow Last = Tile->lastWindow(N, Core); Last == LastWindow::Overlaps)
    Edges = Iterations >= Width ? (Rest > 0) * Price.Body : Edges;
  // The masked end of a row shorter than a vector covers the next rows, whose loads then wait.
  else if (Last == LastWindow::Masked && Rest > 0)
    Edges = 1.5 * Price.Body + Price.Entry / 2 +
            (Iterations < double(P.Levels.back().VectorWidth)) * Points * MaskedForwarding / 2;
  double Rounds =
      Window(P, F, Assumed, Tile->StreamDepth - Tile->countRounds(P)).instances() / Run.instances();
  double PerRun = (Rounds > 1 ? RoundCycles : 0) + Price.Entry / Rounds +
                  (Iterations - Rest) / Width * Price.Body + Edges + 2 * Skew * Points * Scalar;
  double PerPoint = PerRun / (Iterations * Points);
  // Where each lane has a stream of another length, the ends run as scalars. A short stream is
  // mostly end; in a long one, only the tiles on the diagonal have one.
  if (double Edge = double(P.Levels.back().Width) / 2;
      P.Levels.back().Kind == Role::Lanes &&
      formTriangle(P, P.Levels.back(), P.Levels[Tile->StreamDepth]))
    PerPoint = std::max(RaggedLanesFactor * PerPoint,
                        Iterations < 4 * Edge ? Scalar * std::min(1.0, Edge / Iterations) : 0);
  // Without the jam, only lanes along the stream are left. Short scalar rows still overlap.
  double Unjammed = std::max(Scalar, Price.Recurrence / Width);
  if (P.Levels.back().Kind != Role::Lanes)
    Unjammed =
        std::max(1.5 * PerPoint, Price.Recurrence / Width * (1 - OverlappedSteps / Iterations));
  else if (followsStream(P, P.Levels.back()))
    Unjammed = 1.5 * PerPoint;
  else if (canRunRowByRow(Text))
    Unjammed = std::min(Unjammed, 4 * PerPoint);
  bool HasMasks = usesMasks(Text) && Tile->countLaneLoads(N, Core) == 0;
  if (usesMasks(Text) && !HasMasks)
    Unjammed = std::max(2 * PerPoint, Scalar / 2);
  return Run.repeats() * Run.instances() *
         (HasMasks ? PerPoint * Waste : FullShare * PerPoint + (1 - FullShare) * Unjammed);
}

/// Whether the address \p Id is a base that the stream leaves alone, plus a multiple of its
/// counter.
static bool movesSteadily(const RegisterTile &Tile, OpId Id, unsigned Nesting = 0) {
  const TileOp &Op = Tile.Ops[Id];
  if (Op.IsInvariant || Op.Kind == TileOp::Leaf)
    return true;
  return Op.Kind == TileOp::Compute && Op.Source->Kind == Expr::Op && Nesting < 8 &&
         is_contained<unsigned>({Instruction::GetElementPtr, Instruction::Add, Instruction::Or,
                                 Instruction::Mul, Instruction::Shl, Instruction::SExt,
                                 Instruction::ZExt},
                                Op.Source->instruction().getOpcode()) &&
         all_of(Op.Inputs, [&](OpId Input) { return movesSteadily(Tile, Input, Nesting + 1); });
}

/// Whether LLVM's own vectorizer would take the loop whose scalar body is \p Tile.
static bool isEasilyVectorized(const Nest &N, Pieces Text, const RegisterTile &Tile,
                               const Machine &Core) {
  return all_of(Tile.Ops, [&](const TileOp &Op) {
    // It will not hoist a load from the array that the loop writes.
    if (Op.IsLive && Op.IsInvariant && Op.Kind == TileOp::Load)
      return none_of(Tile.Families, [&](const Family &F) {
        return F.IsWritten && F.StreamStep != Point{} && F.Where == Tile.Families[Op.Family].Where;
      });
    if (!Op.IsLive || Op.IsInvariant)
      return true;
    if (Op.Kind == TileOp::Compute)
      return Op.Source->Kind != Expr::Op || !needsGuard(Op.Source->instruction());
    if (!Op.Memory)
      return true;
    const Family &F = Tile.Families[Op.Family];
    if (Op.Kind == TileOp::Carried) {
      const Expr *Update = Text[Tile.Instances[Op.Users.front()].Piece].Source->Reduction;
      return F.StreamStep == Point{} && Update && Update->Kind == Expr::Op &&
             (Update->Type->isIntegerTy() || Update->instruction().hasAllowReassoc());
    }
    std::optional<int64_t> Step = F.Where.distance(N, F.StreamStep);
    // Weft has no lanes for an array of mixed types, but LLVM has.
    if (Op.Memory->isAffine() && !F.Where.Target->ElementType)
      return true;
    if (!Op.Memory->isAffine())
      return Op.Guard == NoOp && movesSteadily(Tile, Op.Inputs.back());
    return Step && std::abs(*Step) <= 4 && (*Step != 0 || Op.Kind == TileOp::Load) &&
           (Op.Guard == NoOp || Core.HasMaskedLoads) &&
           (F.IsCached || Op.Guard != NoOp || Op.Kind == TileOp::Load);
  });
}

/// Such a loop fails the overlap test that LLVM's vectorizer puts before it.
bool CostModel::carriesAtUnknownDistance(Pieces Text) const {
  for (const Piece &From : Text)
    for (const Piece &To : Text)
      for (const Dependence &D : Deps.between(*From.Source, *To.Source))
        if (From.Cuts.empty() && D.Depth < From.Source->depth() &&
            From.Levels.back().Value.Row.Coef == Linear::counter(D.Depth).Coef &&
            !D.FromAccess->movesWith(*D.ToAccess))
          return true;
  return false;
}

/// What is left of the time of a vector loop if LLVM adds neighbouring products or differences in
/// one instruction. It does for 16-bit words, and for bytes once they are widened.
static double shareAfterPairing(const Nest &N, Pieces Text) {
  const Statement &S = *Text.front().Source;
  if (Text.size() > 1 || !S.Reduction || N.bytesOf(S.Write->Type) < 4)
    return 1;
  int64_t Widest = 0;
  for (const Access *A : S.Reads)
    Widest = std::max(Widest, A->Target == S.Write->Target ? 0 : N.bytesOf(A->Type));
  return Widest == 2 ? 0.5 : Widest == 1 ? 0.75 : 1;
}

double CostModel::plainCycles(Pieces Text, const Frame &F) const {
  std::vector<Piece> Streamed(Text.begin(), Text.end());
  for (Piece &P : Streamed)
    P.Levels.back().Kind = Role::Stream;
  Window Run(Text.front(), F, Assumed, Text.front().depth() - 1);
  std::optional<RegisterTile> Tile = buildRegisterTile(N, Streamed);
  if (!Tile)
    return Run.repeats() * (10 + Run.instances() * scalarCycles(Text, Core));
  TilePrice Price = priceTile(N, *Tile, Core);
  // The exit of a short loop is predicted, and the next run starts while it drains.
  double Entry = Price.Entry / 2 * std::min(1.0, Run.instances() / OverlappedSteps);
  double Scalar = Price.Body * Run.instances();
  if (Price.Recurrence > Price.Throughput)
    Scalar =
        std::max(Price.Throughput * Run.instances(), Scalar - OverlappedSteps * Price.Recurrence);
  if (!isEasilyVectorized(N, Text, *Tile, Core) || carriesAtUnknownDistance(Text))
    return Run.repeats() * (Entry + Scalar);
  double Lanes = double(Core.lanesOf(widestBytes(N, Text))),
         Rest = Run.instances() < Lanes ? Run.instances() : Lanes / 2;
  double Extra = 0;
  for (const TileOp &Op : Tile->Ops) {
    if (Op.IsLive && Op.Kind == TileOp::Store && Op.Guard != NoOp)
      Extra += maskedStoreInstructions(Core, Lanes) / InstructionsPerCycle;
    // Cells with gaps between them take a load and a shuffle for each vector that they span.
    if (Op.IsLive && !Op.IsInvariant && Op.Memory && Op.Memory->isAffine())
      if (const Family &Cells = Tile->Families[Op.Family];
          auto Step = Cells.Where.distance(N, Cells.StreamStep))
        Extra += std::max(0.0, double(std::abs(*Step) - 1));
  }
  // It may test for overlap first, and leaves a remainder.
  double Vector = (Run.instances() - Rest) / Lanes * (Price.Throughput * 1.25 + Extra);
  Vector *= shareAfterPairing(N, Text);
  return Run.repeats() * (Entry + 2 + Vector + Rest * Price.Throughput);
}

double CostModel::coreCycles(Pieces Text, ArrayRef<Frame> Frames, unsigned Depth) const {
  const Piece &First = Text.front();
  if (Depth >= First.depth())
    return Window(First, Frames.front(), Assumed, Depth).repeats() *
           scalarCycles(*First.Source, Core);
  if (Depth == First.streamDepth())
    return tileCycles(Text, Frames.front());
  // In tests, plain loops look slow, so that the transformations get their turn.
  bool IsOneBody = all_of(Text, [&](const Piece &P) {
    return P.Source->Loops == First.Source->Loops &&
           P.Levels.back().Value == First.Levels.back().Value;
  });
  if (Depth + 1 == First.depth() && isPerfect(Text) && IsOneBody)
    return plainCycles(Text, Frames.front()) * (Opts.Eager ? 2 : 1);
  const Piece &Deepest = deepestOf(Text);
  double Cycles = 4 * Window(Deepest, Frames[&Deepest - Text.data()], Assumed, Depth + 1).repeats();
  for (Pieces Child : childrenAt(Text, Depth + 1))
    Cycles += coreCycles(Child, Frames.slice(Child.data() - Text.data(), Child.size()), Depth + 1);
  return Cycles;
}

double CostModel::copyCycles(Pieces Text, ArrayRef<Frame> Frames) const {
  DenseMap<const Copy *, double> Cycles;
  SmallVector<const Copy *> Order;
  for (auto [P, F] : zip(Text, Frames))
    for (const Access *A : P.Source->accesses())
      if (const Copy *C = P.copyOf(*A)) {
        Window W(P, F, Assumed, C->Depth);
        bool KeepsOrder = C->Order.back() + 1 == C->Source->rank() && !C->Panel;
        double PerCell =
            KeepsOrder || (C->Panel && C->Panel->Dimension + 1 == C->Source->rank()) ? 0.5 : 1;
        double Cost = W.repeats() * (60 + cellsIn(W, *A) * PerCell) * (C->CopiesIn + C->CopiesOut);
        if (!Cycles.contains(C))
          Order.push_back(C);
        Cycles[C] = std::max(Cycles[C], Cost);
      }
  // Each buffer also costs its share of an allocation.
  return std::accumulate(Order.begin(), Order.end(), 0.0,
                         [&](double Sum, const Copy *C) { return Sum + 100 + Cycles[C]; });
}

double CostModel::variableBytes(Pieces Text) const {
  double Total = 0;
  for (const Array &Variable : N.Arrays) {
    const auto *Writer =
        find_if(Text, [&](const Piece &P) { return P.Source->Write->Target == &Variable; });
    if (!Variable.IsVariable || Writer == Text.end() || !holdsAllUses(N, Variable, Text))
      continue;
    double Bytes = double(N.bytesOf(Variable.ElementType));
    unsigned Unbounded = 0;
    for (VariableLayout Layout = layoutOf(Variable, Text);
         auto [D, Dimension] : enumerate(Layout.Dimensions)) {
      // A scratch array's own dimension is as long as the loop that copies it out.
      const Statement &S =
          D < Variable.Counters
              ? *Writer->Source
              : *find_if(
                    reverse(N.Statements),
                    [&](const Statement &X) {
                      return !X.Reads.empty() && X.Reads.front()->Target == &Variable;
                    });
      int64_t Extent = S.Extents[D];
      if (Dimension.Kind == Dimension.Tiled)
        Bytes *= double(Dimension.Tile.Size);
      else if (Dimension.Kind == Dimension.Whole)
        Bytes *= extentOf(S, D, Assumed);
      Unbounded += Dimension.Kind == Dimension.Whole && !Extent;
    }
    // A buffer may grow with one size, but not with the size of a whole array.
    if (Unbounded > 1 || (Unbounded && !Core.CanAllocate))
      return INFINITY;
    Total += Bytes;
  }
  return Total;
}

Price CostModel::priceLoop(Pieces Text) const {
  SmallVector<Frame, 2> Frames;
  for (const Piece &P : Text) {
    std::optional<Frame> F = Frame::of(P);
    if (!F)
      return {INFINITY, 0};
    Frames.push_back(*F);
  }
  return {coreCycles(Text, Frames, 0) + copyCycles(Text, Frames),
          priceMemory(N, Text, Frames, Assumed, Core)};
}

// Loops inside one outer loop are priced together, so that the data they share counts once.
SmallVector<Price> CostModel::priceLoops(Pieces Text, unsigned Depth) const {
  return map_to_vector(childrenAt(Text, Depth ? Depth - 1 : 0),
                       [&](Pieces Loop) { return priceLoop(Loop); });
}

double CostModel::cycles(Pieces Text, unsigned Depth) const {
  double Total = 0;
  for (Price Loop : priceLoops(Text, Depth))
    Total += Loop.total();
  return Total;
}

} // namespace weft
