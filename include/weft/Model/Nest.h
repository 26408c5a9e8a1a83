// The model of a loop nest: statements over integer sets, and the assumptions that make it true.
//
// Every statement stores one pure expression to one cell. Scalars that carry values are cells of
// private arrays. Dimension d of a statement's domain counts its d-th enclosing loop, upward.
#ifndef WEFT_MODEL_NEST_H
#define WEFT_MODEL_NEST_H

#include "weft/Model/Expr.h"
#include "weft/Support/Isl.h"
#include "llvm/Analysis/LoopInfo.h"

namespace weft {

/// Parameters lie within plus or minus this, so that bounds cannot overflow. The guard checks it.
constexpr int64_t ParameterLimit = int64_t(1) << 30;

/// Whether \p P is affine, with coefficients that keep it far from overflow within those limits.
bool hasSmallCoefficients(const Poly &P);

/// What a polynomial's symbol stands for. The first MaxDepth symbols are loop counters.
struct Symbol {
  enum KindType : uint8_t {
    Counter,
    Parameter, ///< The fixed integer Value / Divisor; the guard checks that it divides.
    Pointer,   ///< The fixed pointer Value.
    Derived,   ///< A piecewise affine function of counters, such as a minimum or a remainder.
    Opaque,    ///< Value, which varies in a way that is not affine.
  };
  KindType Kind = Counter;
  const Expr *Value = nullptr;
  int64_t Divisor = 1;
  bool IsUnsigned = false;
  /// The bounds of a Derived symbol, which are equal, and of an Opaque one, where known.
  isl::pw_aff Least = {}, Most = {};
  /// Something was proved from ParameterLimit, though the symbol may be in no set.
  bool IsLimited = false;
};

struct NestLoop {
  /// The n of its name `Ln`: loops are numbered in source order.
  unsigned Id = 0;
  /// Its counter's dimension.
  unsigned Depth = 0;
  const NestLoop *Parent = nullptr;
  llvm::Loop *Source = nullptr;
  /// The counter is minus the source variable.
  bool CountsDown = false;
  /// Source iterations in one modelled iteration: 2 where two buffers alternate.
  unsigned Period = 1;
};

/// Rows that are found through a table: `rows[i][j]` or `a[pick[i]][j]`.
/// Row r starts at the array's base plus Scale times the entry at `Address + r * StrideBytes`.
/// For the second table of `a[i][j][k]`, that address counts from the entry of the first.
struct RowTable {
  Poly Address;
  int64_t StrideBytes = 0;
  llvm::Type *EntryType = nullptr;
  bool IsUnsigned = false;
  Poly Scale;

  bool operator==(const RowTable &) const = default;
};

struct Array {
  /// The n of its name `An`.
  unsigned Id = 0;
  /// A scalar of the source, with one cell for each iteration of the loops around its first write.
  bool IsVariable = false;
  /// A variable's first dimensions are these many counters; a scratch array's own follows them.
  unsigned Counters = 0;
  /// The address of cell zero.
  Poly Base;
  /// Bytes from one subscript value to the next, outermost dimension first.
  std::vector<Poly> Strides;
  /// Each locates one of the first dimensions, in place of a stride.
  std::vector<RowTable> Tables;
  /// The type of its cells; null if accesses disagree.
  llvm::Type *ElementType = nullptr;
  /// Every cell that the original nest may touch; null if an address is unbounded.
  isl::set Cells;
  /// Bytes that one point of `Cells` covers.
  int64_t CellBytes = 0;
  bool IsWritten = false;
  /// It holds bounds or table entries, so its cells include some that no statement reads.
  bool IsFixed = false;
  /// An access to it, or the value that a variable holds; for names.
  const llvm::Value *Source = nullptr;
  std::vector<const llvm::Instruction *> Instructions;

  unsigned rank() const { return Strides.size(); }
  bool hasTables() const { return !Tables.empty(); }
  /// Whether moving the subscripts by \p Step leads to another entry of a table.
  bool changesRow(const Point &Step) const {
    return llvm::any_of(llvm::ArrayRef(Step).take_front(Tables.size()),
                        [](int64_t By) { return By != 0; });
  }
  bool isScalar() const { return IsVariable && Counters == rank(); }
};

struct Subscript {
  Linear Row;
  /// The part that is made of parameters.
  Poly Symbolic;

  static Subscript of(const Poly &P) { return {linearPart(P), P - toPoly(linearPart(P))}; }
  Poly poly() const { return toPoly(Row) + Symbolic; }
  bool operator==(const Subscript &) const = default;
};

struct Access {
  const Array *Target = nullptr;
  bool IsWrite = false;
  llvm::Type *Type = nullptr;
  /// Meaningful unless there is an Address.
  std::vector<Subscript> Subscripts;
  /// The pointer, where no affine subscripts give it.
  const Expr *Address = nullptr;
  /// { [iteration] -> [cell] }, for the iterations in which the access may happen.
  isl::map Relation;
  /// Relation gives just the cells that are touched, if the access happens.
  bool IsExact = true;
  /// Data decides whether the access happens.
  bool IsConditional = false;
  /// The load, store or memory intrinsic; null for a variable.
  llvm::Instruction *Source = nullptr;

  bool isAffine() const { return !Address; }
  /// Whether the counters move both accesses alike.
  bool movesWith(const Access &Other) const {
    return llvm::all_of_zip(
        Subscripts, Other.Subscripts,
        [](const Subscript &A, const Subscript &B) { return A.Row.Coef == B.Row.Coef; });
  }
  /// Whether their subscripts differ only by constants.
  bool keepsDistanceTo(const Access &Other) const {
    return movesWith(Other) && llvm::all_of_zip(Subscripts, Other.Subscripts,
                                                [](const Subscript &A, const Subscript &B) {
                                                  return A.Symbolic == B.Symbolic;
                                                });
  }
  bool namesSameCell(const Access &Other) const {
    return Target == Other.Target && Type == Other.Type && isAffine() && Other.isAffine() &&
           Subscripts == Other.Subscripts;
  }
};

/// `if (Predicate) Write = Value`, at each point of Domain.
struct Statement {
  /// The n of its name `Sn`: statements are numbered in the order of the text.
  unsigned Id = 0;
  /// Outermost first.
  std::vector<const NestLoop *> Loops;
  isl::set Domain;
  const Access *Write = nullptr;
  const Expr *Value = nullptr;
  /// Null means always.
  const Expr *Predicate = nullptr;
  std::vector<const Access *> Reads;
  llvm::DebugLoc Where;
  /// If it is `x = x op y`, and any order of such updates gives the same bits: the operation.
  const Expr *Reduction = nullptr;
  /// The number of values that each counter takes, where a constant bounds it; otherwise zero.
  Point Extents{};
  /// Whether no bound ties each counter to another.
  std::array<bool, MaxDepth> IsRectangular{};
  /// Whether each counter has bounds of its own on both sides, so that ties only clip corners.
  std::array<bool, MaxDepth> HasOwnBounds{};
  /// The counters' coefficients in each bound that ties them.
  std::set<Point> Slants = {};

  unsigned depth() const { return Loops.size(); }
  std::vector<const Access *> accesses() const;
  /// Roughly how much of the box around it the domain fills.
  double fillOfBox() const { return Slants.empty() ? 1 : Slants.size() == 1 ? 1 / 2.0 : 1 / 6.0; }
  /// Whether it reads or writes \p A.
  bool touches(const Array &A) const;
  /// Whether a test on data skips its whole innermost loop, as in `if (mask[i]) for (...)`.
  bool mayBeSkipped() const;
  std::array<const Expr *, 3> roots() const { return {Predicate, Value, Write->Address}; }
};

/// One or more neighbouring loops, entered by one edge and left by one.
struct Region {
  std::vector<llvm::Loop *> Loops;
  llvm::BasicBlock *EntryFrom = nullptr, *ExitFrom = nullptr, *ExitTo = nullptr;

  llvm::Function &function() const { return *Loops.front()->getHeader()->getParent(); }
  llvm::DebugLoc location() const { return Loops.front()->getStartLoc(); }
};

/// A load from a fixed address that bounds or addresses depend on.
struct HoistedLoad {
  const Expr *Value;
  /// The load is safe only where the context holds for the values known before it.
  bool NeedsContext;
  /// A value from before the nest that stands for it in the model, or null.
  const Expr *MustEqual = nullptr;
};

/// A product of parameters and counters that must not wrap in its narrow type.
struct RangeCheck {
  /// The value is the sum of each factor times one of the values in its one-dimensional set.
  std::vector<std::pair<Poly, isl::set>> Terms;
  int64_t Least = 0, Most = 0;
};

/// Rows that each hold their own end, as the vectors in a vector do, and must have one length.
struct EvenRows {
  /// Row r has its start at `Address + r * StrideBytes`, and its end in the next word.
  Poly Address;
  int64_t StrideBytes = 0;
  isl::set Rows;
  Poly LengthBytes;
};

/// A value that the rest of the function uses: invariant, or the final value of a variable.
struct LiveOut {
  llvm::Instruction *Original;
  const Expr *Value;
};

struct Nest {
  explicit Nest(uint64_t Quota) : Isl(Quota), Symbols(MaxDepth) {}

  mutable IslContext Isl;
  Region Where;
  std::vector<Symbol> Symbols;
  /// Nodes never change once made, so anyone may add to the pool.
  mutable ExprPool Exprs;
  std::deque<NestLoop> Loops;
  std::deque<Array> Arrays;
  std::deque<Access> Accesses;
  std::vector<Statement> Statements;
  std::vector<LiveOut> LiveOuts;
  /// The blocks that the model covers.
  std::vector<llvm::BasicBlock *> Blocks;
  /// Some statement calls a math function that can set errno, always to the same value.
  bool SetsErrno = false;

  /// The model is true where these hold, arrays do not overlap and subscripts fit their strides.
  /// \{
  isl::set Context;
  std::vector<HoistedLoad> HoistedLoads;
  std::vector<RangeCheck> RangeChecks;
  std::vector<EvenRows> EqualLengths;
  /// \}

  isl_ctx *isl() const { return Isl.get(); }
  const llvm::DataLayout &layout() const;
  int64_t bytesOf(llvm::Type *T) const;
  /// A vector of truth values or of long doubles is packed tighter than an array of them.
  bool hasVectorForm(llvm::Type *T) const {
    return layout().getTypeSizeInBits(T) == 8 * uint64_t(bytesOf(T));
  }
};

/// The number of loops around both statements.
unsigned commonDepth(const Statement &A, const Statement &B);

/// The terms of \p P that hold a symbol of that \p Kind.
Poly termsOfKind(const Nest &N, const Poly &P, Symbol::KindType Kind);
inline Poly pointerPart(const Nest &N, const Poly &Address) {
  return termsOfKind(N, Address, Symbol::Pointer);
}
/// The pointer that \p A lies behind; null for rows that each have their own.
const llvm::Value *basePointerOf(const Nest &N, const Array &A);

/// Names for people: the source's where known, else `A0` or `L0`.
std::string nameOf(const Nest &N, const Array &A);
std::string nameOf(const NestLoop &L);
/// Whether \p Name is the array's number, as in `A0`, or its name in the source.
bool isCalled(const Nest &N, const Array &A, llvm::StringRef Name);
llvm::DebugLoc locationOf(const Statement &S, const Access &A);

} // namespace weft

#endif
