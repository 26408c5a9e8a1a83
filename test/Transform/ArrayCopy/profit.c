// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in column_reused: copied 'a' before i
KERNEL(column_reused, "weft-array-copy") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[i][j] += a[j][l];
}

// CHECK-LABEL: in row_reused: did not array-copy: no copy is expected to save
KERNEL(row_reused, "weft-array-copy") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[i][j] += a[l][j];
}
