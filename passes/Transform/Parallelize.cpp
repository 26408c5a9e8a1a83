// Parallelizing shares the iterations of one loop among threads.
#include "Transforms.h"

namespace weft {

MaybeRefusal parallelize(const Target &) { return shapeRefusal("threads cannot be emitted yet"); }

} // namespace weft
