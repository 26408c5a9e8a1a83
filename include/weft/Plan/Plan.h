// A plan: the new loops of a nest, as a value that can be priced, printed and emitted.
//
// It is a list of pieces in the order of the new text. Each piece is a statement, or a part of
// one, with its loops from the outermost in, and says how many of them it shares with the piece
// before it. The innermost loops of a piece may form a register tile: a Stream loop, which
// really runs, around Unrolled and Lanes loops, which become straight-line vector code.
#ifndef WEFT_PLAN_PLAN_H
#define WEFT_PLAN_PLAN_H

#include "weft/Model/Nest.h"
#include "weft/Plan/Step.h"
#include <memory>

namespace weft {

/// An affine function of a statement's counters and the parameters.
using Affine = Subscript;

constexpr unsigned MaxLevels = 3 * MaxDepth;

enum class Role : uint8_t {
  Sequential,
  /// Runs Width iterations at a time, starting anywhere, and keeps values in registers.
  Stream,
  Unrolled,
  /// Always innermost. Each piece runs all of its lanes before the next piece starts.
  Lanes,
};

/// How threads share the iterations of a loop.
enum class Sharing : uint8_t {
  None,
  /// In any order.
  Independent,
  /// Each iteration stays behind the one before it along the next loop in.
  Wavefront,
  /// Each thread runs all of them, on its own part of a loop inside that is marked Independent.
  Around,
};

/// One loop around one piece. Its value is floor(Value / Size).
struct Level {
  /// `L2` is loop 2; `L2t` is its tile loop, and `L2tt` its next one.
  unsigned Loop = 0, Tiling = 0;
  Affine Value = {};
  int64_t Size = 1;
  Role Kind = Role::Sequential;
  /// Iterations in one register tile, and for Lanes, in one vector.
  int64_t Width = 1, VectorWidth = 1;
  Sharing Threads = Sharing::None;

  bool isTile() const { return Size > 1; }
  bool isInRegisters() const { return Kind == Role::Unrolled || Kind == Role::Lanes; }
  std::string name() const { return "L" + std::to_string(Loop) + std::string(Tiling, 't'); }
};

/// Keeps the iterations whose Value lies before, within or after the current tile of Anchor.
struct Cut {
  Affine Value, Anchor;
  int64_t Size;
  int Side;
  /// A loop that is skewed by twice the anchor crosses twice its size in each tile.
  int64_t Scale = 1;

  bool operator==(const Cut &) const = default;
};

/// A buffer that stands in for some accesses to one array during one loop.
struct Copy {
  const Array *Source = nullptr;
  std::vector<const Access *> Members;
  /// The loops outside it: the copy is made just before the loop at this depth starts.
  unsigned Depth = 0;
  /// What the buffer holds, if not the plain cells: an expression of the one member, `alpha * a`.
  const Expr *Packed = nullptr;
  /// The array's dimensions in the buffer's order, outermost first.
  std::vector<unsigned> Order;
  /// Cuts one dimension into strips that are each stored whole, with that dimension innermost.
  /// A strip starts where the subscript minus Offset is a multiple of Width.
  struct PanelLayout {
    unsigned Dimension;
    int64_t Width;
    Poly Offset;
  };
  std::optional<PanelLayout> Panel;
  bool CopiesIn = true, CopiesOut = false;

  llvm::Type *type() const { return Packed ? Packed->Type : Source->ElementType; }
};

/// What the dependences allow a register tile to do.
struct TileFacts {
  /// No dependence joins two points across the stream, so a partial tile can run under masks.
  bool IsIndependent = true;
  /// None joins two lanes, although some may join two jammed rows.
  bool AreLanesIndependent = true;
  /// Arrays whose accesses may meet at unknown distances; they go to memory every time.
  std::vector<const Array *> Uncached;
};

/// The arrays that each thread needs for itself while it runs a shared loop.
struct ThreadFacts {
  /// Each iteration writes what it reads, and the last one writes every cell.
  std::vector<const Array *> Scratch;
  /// Only reductions of one kind touch them.
  std::vector<const Array *> Reduced;
};

struct Piece {
  const Statement *Source = nullptr;
  /// `S1`, with a letter for each cut.
  std::string Name;
  /// The statement's domain, less what Cuts remove.
  isl::set Domain;
  std::vector<Cut> Cuts = {};
  /// The fraction of the statement's work that is expected to remain.
  double Share = 1;
  std::vector<Level> Levels = {};
  unsigned Shared = 0;
  std::vector<std::shared_ptr<const Copy>> Copies = {};
  TileFacts Facts = {};
  ThreadFacts Private = {};
  /// The expected cost of one point of the box around its statement's domain; it decides at run
  /// time how many threads to start.
  double PointCycles = 0;

  unsigned depth() const { return Levels.size(); }
  /// The depth of its Stream loop, or depth() if it has none.
  unsigned streamDepth() const;
  /// The depth of the loop that threads share, or depth() if it has none.
  unsigned threadDepth() const;
  bool isThreaded() const { return threadDepth() < depth(); }
  const Copy *copyOf(const Access &A) const;
  /// The load that gives \p E here: E itself, the one under a packed expression, or null.
  const Expr *readFor(const Expr *E) const;
};

using Pieces = llvm::ArrayRef<Piece>;

struct Plan {
  std::vector<Piece> Text;
  std::vector<Step> Steps;

  /// The nest as it is written.
  static Plan original(const Nest &N);
};

/// The loops and bare statements at \p Depth, as runs of pieces.
llvm::SmallVector<Pieces, 4> childrenAt(Pieces Text, unsigned Depth);
/// The number of loops that are around all of \p Text.
unsigned sharedDepth(Pieces Text);
/// Whether all pieces lie in the same innermost loop.
bool isPerfect(Pieces Text);
/// Whether the pieces run side by side over the same iterations, as one loop body.
bool isOneBody(Pieces Text);
/// The first of the pieces with the most counters.
const Piece &deepestOf(Pieces Text);
/// The size of the widest value that the statements compute with, which sets the lanes of a vector.
int64_t widestBytes(const Nest &N, Pieces Text);

} // namespace weft

#endif
