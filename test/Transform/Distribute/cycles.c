// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in forward: distributed i
// CHECK: for (i = 1; i < n; i++)
// CHECK-NEXT: t[i] =
// CHECK-NEXT: for (i = 1; i < n; i++)
// CHECK-NEXT: a[i] =
KERNEL(forward, "weft-distribute") {
  for (long i = 1; i < n; i++) {
    t[i] = b[0][i] + 1;
    a[0][i] = t[i - 1] * 2;
  }
}

// The second statement feeds the first, so its loop comes first.
// CHECK-LABEL: in backward: distributed i
// CHECK: a[i] =
// CHECK: t[i] =
KERNEL(backward, "weft-distribute") {
  for (long i = 1; i < n; i++) {
    t[i] = a[0][i - 1] + 1;
    a[0][i] = b[0][i] * 2;
  }
}

// CHECK-LABEL: in cycle: did not distribute: it would break the flow dependence on 'a'
KERNEL(cycle, "weft-distribute") {
  for (long i = 1; i < n; i++) {
    t[i] = a[0][i - 1] + 1;
    a[0][i] = t[i] * 2;
  }
}

// The sum becomes the cell that it ends in.
// CHECK-LABEL: in scalar_sum: distributed i
// CHECK: c[i][j] = c[i][j] + a[i][k] * b[k][j];
KERNEL(scalar_sum, "weft-distribute<loop=i>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double sum = 0;
      for (long k = 0; k < l; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}
