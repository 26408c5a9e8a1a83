// The core's part of a register tile's cost: its busiest unit, or its longest cycle.
#include "weft/Cost/Bounds.h"
#include "weft/Cost/CostModel.h"

using namespace llvm;

namespace weft {

/// Instructions that can wait for their operands at once.
constexpr double SchedulerEntries = 96;
constexpr double ShuffleLatency = 3;

/// Whether \p Id is computed from cells of that \p Family.
static bool readsFamily(const RegisterTile &Tile, OpId Id, unsigned Family, unsigned Nesting = 0) {
  const TileOp &Op = Tile.Ops[Id];
  if (Op.Memory)
    return Op.Family == Family;
  return Nesting < 3 &&
         any_of(
             Op.Inputs, [&](OpId Input) { return readsFamily(Tile, Input, Family, Nesting + 1); });
}

/// Whether \p Store is under a test such as `x < c[i]` that guards a store to that cell. Such a
/// test soon stops holding, and a store under an empty mask is skipped.
static bool isImprovement(const RegisterTile &Tile, const TileOp &Store) {
  return any_of(Tile.Ops, [&](const TileOp &Op) {
    return Op.Kind == TileOp::Store && Op.Guard == Store.Guard &&
           readsFamily(Tile, Store.Guard, Op.Family);
  });
}

static Work memoryWork(const Nest &N, const RegisterTile &Tile, const TileOp &Op,
                       const Machine &Core) {
  const Family &F = Tile.Families[Op.Family];
  bool IsStore = Op.Kind == TileOp::Store || Op.Kind == TileOp::StoreBlock;
  double Lanes = Op.Lanes, Bytes = double(N.bytesOf(Op.Type));
  int64_t Step = Op.Memory->isAffine() ? F.Where.distance(N, F.LaneStep).value_or(0) : 0;
  // A vector that is not aligned sometimes straddles two lines.
  double Accesses = Op.Lanes == 1 || F.Where.Buffer ? 1 : 1 + 0.6 * Lanes * Bytes / LineBytes;
  Work W{.Instructions = 1, .Latency = IsStore ? 0 : LoadLatency};
  if (Op.Kind == TileOp::LoadBlock || Op.Kind == TileOp::StoreBlock) {
    Accesses *= Lanes;
    W.Shuffles = Lanes * Log2_32(Op.Lanes);
    W.Instructions = Lanes + W.Shuffles;
  } else if (!IsStore && Op.Memory->isAffine() && F.LaneStep == Point{}) {
    Accesses = 1;
    // Jamming scalar rows keeps their branches, which already skipped the chain that it would hide.
    bool IsJammedScalar =
        Tile.Instances.size() > Tile.Frames.size() && Tile.Instances.front().Lanes == 1;
    W.Instructions += Op.Guard == NoOp ? 0 : IsJammedScalar ? 10 : 3;
  } else if (auto Spacing = double(Tile.spacingOf(N, Op, Core)); Spacing > 0) {
    Accesses *= Spacing;
    W.Shuffles = Spacing;
    W.Instructions = (Op.Guard != NoOp ? 5 : 2) * Spacing;
  } else if (Op.Lanes > 1 && (std::abs(Step) != 1 ||
                              (Op.Guard != NoOp && !Core.masksLoadsOf(N.bytesOf(Op.Type))))) {
    Accesses = Lanes;
    W.Shuffles = Op.Memory->isAffine() ? Lanes : 2 * Lanes;
    W.Instructions = (Op.Guard != NoOp ? 14 : 2.5) * Lanes;
  } else if (Op.Guard != NoOp) {
    W.Instructions += IsStore && Op.Lanes > 1
                          ? maskedStoreInstructions(Core, isImprovement(Tile, Op) ? 1 : Lanes)
                          : 2;
  }
  W.Shuffles += Op.Lanes > 1 && Step == -1;
  (IsStore ? W.Stores : W.Loads) = Accesses;
  if (!F.Where.Buffer && F.Where.Target->changesRow(F.StreamStep))
    W += {.Loads = 1, .Instructions = 1};
  return W;
}

static Work workOf(const Nest &N, const RegisterTile &Tile, const TileOp &Op, const Machine &Core) {
  switch (Op.Kind) {
  case TileOp::Leaf:
    return {.Instructions = Op.IsInvariant ? 0.0 : 1.0};
  case TileOp::Compute: {
    Timing T = Op.Source->Kind == Expr::Op ? Core.timingOf(Op.Source->instruction()) : Timing();
    // Integer division and library calls go lane by lane.
    bool IsSerial =
        Op.Source->Kind == Expr::Op && T.Issue > 5 && !isSquareRoot(Op.Source->instruction());
    double Times = IsSerial ? Op.Lanes * (Op.Lanes > 1 ? 1.2 : 1) : 1;
    return {.Arithmetic = T.Issue * Times,
            .Instructions = T.Latency > 0 ? Times : 0,
            .Latency = T.Latency};
  }
  case TileOp::Splat:
    if (Tile.Ops[Op.Inputs[0]].Kind == TileOp::Load && Core.HasMaskedLoads &&
        N.bytesOf(Op.Type) >= 4)
      return {};
    return {.Shuffles = 1, .Instructions = 1, .Latency = ShuffleLatency};
  case TileOp::Shuffle: {
    double Sources = double(SmallDenseSet<OpId>(Op.Inputs.begin(), Op.Inputs.end()).size());
    return {.Shuffles = Sources, .Instructions = Sources, .Latency = 2 * ShuffleLatency};
  }
  case TileOp::Column:
  case TileOp::Carried:
    return {};
  default:
    return memoryWork(N, Tile, Op, Core);
  }
}

/// The values that do not fit the registers at the busiest point of the body.
static double countSpills(const RegisterTile &Tile, const Machine &Core) {
  size_t Count = Tile.Ops.size();
  std::vector<size_t> LastUse(Count);
  for (auto [Id, Op] : enumerate(Tile.Ops))
    if (Op.IsLive && !Op.IsInvariant)
      for (OpId Input : Op.Inputs)
        LastUse[Input] = Tile.Ops[Input].IsInvariant ? Count : Id;
  for (const TileOp &Op : Tile.Ops)
    if (Op.IsLive && Op.Kind == TileOp::Carried)
      LastUse[Op.Next] = Count;

  double Spills = 0;
  for (bool IsVectorFile : {true, false}) {
    std::vector<int64_t> Change(Count + 1);

    for (auto [Id, Op] : enumerate(Tile.Ops)) {
      if (!Op.IsLive || !LastUse[Id] ||
          IsVectorFile != (Op.Lanes > 1 || Op.Type->isFloatingPointTy()))
        continue;
      int64_t Registers = Op.Kind == TileOp::LoadBlock ? Op.Lanes : 1;
      Change[Op.IsInvariant || Op.Kind == TileOp::Carried ? 0 : Id] += Registers;
      Change[LastUse[Id]] -= Registers;
    }
    int64_t Live = 0, Most = 0;
    for (int64_t Delta : Change)
      Most = std::max(Most, Live += Delta);
    // LLVM spills when the fit is exact.
    int64_t Free = IsVectorFile ? Core.VectorRegisters - 1 - !Core.HasFusedMultiplyAdd
                                : Core.ScalarRegisters - 3;
    // Each row of an array takes a pointer.
    Most += IsVectorFile ? 0 : int64_t(Tile.countRows());
    Spills += std::max(0.0, double(Most - Free)) * (IsVectorFile ? 1 : 0.5);
  }
  return Spills;
}

TilePrice priceTile(const Nest &N, const RegisterTile &Tile, const Machine &Core) {
  Work Body{.Instructions = 2}, Entry{.Instructions = 50};
  std::vector<double> Latency(Tile.Ops.size()), Ready(Tile.Ops.size());
  for (auto [Id, Op] : enumerate(Tile.Ops)) {
    if (!Op.IsLive)
      continue;
    Work W = workOf(N, Tile, Op, Core);
    Latency[Id] = Op.IsInvariant ? 0 : W.Latency;
    (Op.IsInvariant ? Entry : Body) += W;
    // Each address is set up before the loop.
    Entry.Instructions += Op.Memory && Op.Lanes > 1 ? W.Loads + W.Stores : 0;
    if (Op.Kind == TileOp::Carried)
      Entry += memoryWork(N, Tile, Op, Core);
  }
  double Spills = countSpills(Tile, Core);
  Body += {.Arithmetic = 0.25 * Spills,
           .Loads = 1.5 * Spills,
           .Stores = 0.7 * Spills,
           .Instructions = 2 * Spills};

  // The longest path through one pass, with unlimited units, and the waits that join the passes.
  double Path = 0;
  std::vector<Wait> Waits;
  double Forwarding = 0;
  for (auto [Id, Op] : enumerate(Tile.Ops)) {
    if (!Op.IsLive)
      continue;
    double Start = 0;
    if (Op.Kind == TileOp::Carried)
      Waits.push_back({unsigned(Op.Next), unsigned(Id), Latency[Id], 1});
    for (OpId Input : Op.Inputs) {
      Start = std::max(Start, Ready[Input]);
      Waits.push_back({unsigned(Input), unsigned(Id), Latency[Id]});
    }
    Path = std::max(Path, Ready[Id] = Start + Latency[Id]);
    if (Op.Kind == TileOp::Store && !Tile.Families[Op.Family].IsCached && Op.Memory->isAffine() &&
        Tile.Families[Op.Family].StreamStep == Point{} && (Op.Guard == NoOp || Op.Lanes > 1))
      Forwarding = std::max(Forwarding, Op.Guard == NoOp ? Core.ForwardLatency : MaskedForwarding);
  }
  TilePrice Result{Body.cycles(), findCriticalCycle(Tile.Ops.size(), Waits).cyclesPerIteration()};
  if (Forwarding > 0)
    Result.Recurrence = std::max(Result.Recurrence, Path - LoadLatency + Forwarding);
  double Overlapped = Path / (1 + SchedulerEntries / Body.Instructions);
  double Bound = std::max(Result.Recurrence, Overlapped);
  // Two limits that are close together also get in each other's way.
  Result.Body = std::max(Result.Throughput, Bound) + 0.1 * std::min(Result.Throughput, Bound) +
                0.03 * Body.Instructions;
  Result.Entry = Entry.cycles() + 0.5 * Path;
  Result.Spills = Spills;
  return Result;
}

} // namespace weft
