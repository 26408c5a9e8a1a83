// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in row_sums: interchanged to (i, j)
// CHECK: for (i = 0; i < n; i++)
// CHECK-NEXT: for (j = 0; j < m; j++)
// CHECK-NEXT: t[i] = t[i] + a[i][j];
KERNEL(row_sums, "weft-interchange") {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      t[i] += a[i][j];
}

// CHECK-LABEL: in already_in_order: did not interchange: the loops are already in the best
KERNEL(already_in_order, "weft-interchange") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += b[i][j];
}

// CHECK-LABEL: in reads_above: interchanged to (j, i)
KERNEL(reads_above, "weft-interchange<order=L1:L0>") {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += a[i - 1][j];
}

// CHECK-LABEL: in reads_above_right: did not interchange: it would break the flow dependence on 'a'
// CHECK-SAME: distance (1, -1)
KERNEL(reads_above_right, "weft-interchange<order=L1:L0>") {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += a[i - 1][j + 1];
}

// CHECK-LABEL: in product: interchanged to ({{i, j|j, i}}, k)
KERNEL(product, "weft-interchange") {
  for (long j = 0; j < m; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}

// CHECK-LABEL: in triangle: interchanged to (j, i)
// CHECK: for (j = 0; j < n; j++)
// CHECK-NEXT: for (i = j; i < n; i++)
KERNEL(triangle, "weft-interchange<order=j:i>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j <= i; j++)
      a[j][i] += b[i][j];
}

// CHECK-LABEL: in imperfect: interchanged to (k, j)
// CHECK: c[i][j] = 0;
// CHECK-NEXT: for (k = 0; k < l; k++)
// CHECK-NEXT: for (j = 0; j < m; j++)
KERNEL(imperfect, "weft-interchange<order=k:j>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      c[i][j] = 0;
      for (long k = 0; k < l; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

// Floating-point sums keep their order.
// CHECK-LABEL: in one_sum: did not interchange: it would break the {{.*}} dependence on 't'
KERNEL(one_sum, "weft-interchange<order=j:i>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      t[0] += a[j][i];
}

// CHECK-LABEL: in no_such_loop: did not interchange: no statement lies in the loops L2 and L0
KERNEL(no_such_loop, "weft-interchange<order=L2:L0>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[j][i] = 1;
}
