"""The families of kernels. Each is a function that writes one into a `Kernel`."""

from collections.abc import Callable

from ..kernel import Kernel
from . import (corners, freeform, products, records, recurrences, searches, solvers, stencils,
               sweeps)

# How often each is drawn.
FAMILIES: dict[Callable[[Kernel], None], int] = {
    freeform.freeform: 22,
    corners.corners: 25,
    products.matrix_product: 11,
    products.row_product: 5,
    products.contraction: 2,
    products.convolution: 3,
    products.padded_convolution: 1,
    products.window: 2,
    products.scatter: 2,
    products.pairs: 2,
    records.complex_product: 2,
    records.channels: 2,
    solvers.substitution: 3,
    solvers.cholesky: 2,
    solvers.elimination: 2,
    solvers.triangular_product: 2,
    solvers.pivot_relaxation: 2,
    stencils.two_arrays: 5,
    stencils.swapped_pointers: 2,
    stencils.rotating_planes: 2,
    stencils.in_place: 3,
    recurrences.row_filter: 3,
    recurrences.wavefront: 3,
    recurrences.alignment: 2,
    recurrences.rolling_rows: 3,
    recurrences.tridiagonal: 1,
    recurrences.intervals: 1,
    sweeps.pipeline: 4,
    sweeps.work_array: 4,
    sweeps.matrix_vector: 4,
    sweeps.totals: 3,
    sweeps.transpose: 3,
    sweeps.blocks: 2,
    sweeps.indirect: 3,
    sweeps.sparse_rows: 1,
    searches.bisection: 2,
    searches.descent: 2,
    searches.convergence: 2,
}
