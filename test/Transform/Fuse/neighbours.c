// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in same_cells: {{.*}}fused i with the next i, fused j with the next j
// CHECK: a[i][j] = b[i][j] + 1;
// CHECK-NEXT: c[i][j] = a[i][j] * 2;
KERNEL(same_cells, "weft-fuse") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[i][j] + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[i][j] = a[i][j] * 2;
}

// CHECK-LABEL: in reads_ahead: {{.*}}fused i with the next i
// CHECK: b[i - 2] = t[i];
KERNEL(reads_ahead, "weft-fuse") {
  for (long i = 0; i < n; i++)
    t[i] = a[0][i] + 1;
  for (long i = 0; i < n; i++)
    b[0][i] = t[i + 2];
}

// CHECK-LABEL: in shift_too_small: did not fuse: it would break the flow dependence on 't'
KERNEL(shift_too_small, "weft-fuse<loops=i:i;shift=1>") {
  for (long i = 0; i < n; i++)
    t[i] = a[0][i] + 1;
  for (long i = 0; i < n; i++)
    b[0][i] = t[i + 2];
}

// CHECK-LABEL: in reads_backward: did not fuse: it would break the flow dependence on 't'
KERNEL(reads_backward, "weft-fuse") {
  for (long i = 0; i < n; i++)
    t[i] = a[0][i] + 1;
  for (long i = 0; i < n; i++)
    b[0][i] = t[n - i];
}

// CHECK-LABEL: in unequal_lengths: {{.*}}fused j with the next k
KERNEL(unequal_lengths, "weft-fuse<loops=L1:L2>") {
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < m; j++)
      a[i][j] += 1;
    for (long k = 0; k < l; k++)
      b[i][k] *= a[i][k];
  }
}
