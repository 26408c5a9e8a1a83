// A copy moves inward until its buffer meets the limits.
// RUN: %run-kernels -weft-eager 2>&1 | FileCheck %s --check-prefix=WHOLE
// RUN: %run-kernels -weft-eager -weft-copy-max-dims=1 2>&1 | FileCheck %s --check-prefix=COLUMN
// RUN: %run-kernels -weft-eager -weft-copy-max-bytes=8192 2>&1 | FileCheck %s --check-prefix=COLUMN
#include "kernel.h"

// WHOLE: in repeated: copied 'a' before step
// COLUMN: in repeated: copied 'a' before k
KERNEL(repeated, "weft-array-copy<array=a>") {
  for (long step = 0; step < 3; step++)
    for (long j = 0; j < m; j++)
      for (long k = 0; k < l; k++)
        for (long i = 0; i < n; i++)
          c[k][i] += a[i][j];
}
