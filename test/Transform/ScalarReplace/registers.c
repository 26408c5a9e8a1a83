// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// The register starts from the cell's old value.
// CHECK-LABEL: in row_sums: interchanged to (i, j), kept 't' in registers across j
// CHECK: for (j = 0; j < m; j++) // in registers: t[i]
KERNEL(row_sums, "weft-interchange,weft-scalar-replace") {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      t[i] += a[i][j];
}

// CHECK-LABEL: in no_reuse: did not scalar-replace: no cell is used by two neighbouring iterations
KERNEL(no_reuse, "weft-scalar-replace") {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      t[i] += a[i][j];
}

// CHECK-LABEL: in product: kept 'b' in registers across i
// CHECK: for (i = 0; i < n; i++) // in registers: b[j][k]
KERNEL(product, "weft-scalar-replace") {
  for (long j = 0; j < m; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}

// CHECK-LABEL: in running_sum: kept 'a' in registers across j
// CHECK: // carried in registers: a[i][j
KERNEL(running_sum, "weft-scalar-replace") {
  for (long i = 0; i < n; i++)
    for (long j = 1; j < m; j++)
      a[i][j] += a[i][j - 1];
}

// The loop overwrites t[i] on its way.
// CHECK-LABEL: in overwritten: did not scalar-replace
KERNEL(overwritten, "weft-scalar-replace") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      t[j] += t[i] * a[i][j];
}

// CHECK-LABEL: in outer_loop: did not scalar-replace: loop L0 is not innermost
KERNEL(outer_loop, "weft-scalar-replace<loop=i>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      t[i] += a[i][j];
}

// The swap hides a's subscripts from the whole nest, but not from the update inside it.
// CHECK-LABEL: in pivoted: left alone: a subscript is not affine
// CHECK: in pivoted: kept 'a' in registers across j
RESTRICT_KERNEL(pivoted, "weft-scalar-replace") {
  for (long k = 0; k < n; k++) {
    for (long j = 0; j < n; j++)
      (*a)[pick[k] * s + j] += t[k];
    for (long i = k + 1; i < n; i++)
      for (long j = k + 1; j < n; j++)
        (*a)[i * s + j] -= (*a)[i * s + k] * (*a)[k * s + j];
  }
}
