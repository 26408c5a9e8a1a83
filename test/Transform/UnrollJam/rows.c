// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in reads_above: unrolled and jammed i by 4
// CHECK: for (it = 0;
// CHECK-NEXT: for (j = 0; j < m; j++)
// CHECK-NEXT: for (i = {{.*}}) // unrolled by 4
KERNEL(reads_above, "weft-unroll-jam<factor=4>") {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += a[i - 1][j];
}

// CHECK-LABEL: in reads_above_right: did not unroll-jam: it would break the flow dependence on 'a'
// CHECK-SAME: distance (1, -1)
KERNEL(reads_above_right, "weft-unroll-jam<factor=4>") {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += a[i - 1][j + 1];
}

// CHECK-LABEL: in product: unrolled and jammed i by 3, unrolled and jammed j by 2
// CHECK: // in registers: c[i][j]
KERNEL(product, "weft-unroll-jam<loop=i;factor=3>,weft-unroll-jam<loop=j;factor=2>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      for (long k = 0; k < l; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// CHECK-LABEL: in triangle: unrolled and jammed i by
KERNEL(triangle, "weft-unroll-jam") {
  for (long i = 0; i < n; i++) {
    t[i] = 0;
    for (long j = 0; j <= i; j++)
      t[i] += a[i][j] * b[0][j];
  }
}

// CHECK-LABEL: in single_loop: unrolled and jammed i by 8
KERNEL(single_loop, "weft-unroll-jam<factor=8>") {
  for (long i = 0; i < n; i++)
    t[i + 1] += t[i];
}
