// Splits the byte offsets of one array's references into strides and affine subscripts.
#ifndef WEFT_MODEL_DELINEARIZE_H
#define WEFT_MODEL_DELINEARIZE_H

#include "weft/Model/Nest.h"

namespace weft {

struct Reference {
  Poly Offset;
  int64_t Bytes;
  isl::set Domain;
};

/// Each reference's offset is Origin plus the sum of Strides[d] * Subscripts[reference][d].
struct Shape {
  Poly Origin;
  /// Outermost first.
  std::vector<Poly> Strides;
  std::vector<std::vector<Poly>> Subscripts;
  /// Bytes that one value of the subscripts covers.
  int64_t CellBytes = 0;
};

/// Fails if some offset is not affine in the counters, with any strides.
std::optional<Shape> delinearize(const Nest &N, llvm::ArrayRef<Reference> References);

} // namespace weft

#endif
