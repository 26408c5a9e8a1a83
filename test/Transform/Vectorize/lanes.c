// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// Each lane keeps its own sum in order.
// CHECK-LABEL: in column_sums: vectorized j with 8 lanes
// CHECK: for (i = 0; i < n; i++) // in registers: t[j]
// CHECK-NEXT: for (j = {{.*}}) // 8 vector lanes
KERNEL(column_sums, "weft-vectorize<loop=j;lanes=8>") {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      t[j] += a[i][j];
}

// CHECK-LABEL: in along_the_sum: did not vectorize: it would break the {{.*}} dependence on 't'
KERNEL(along_the_sum, "weft-vectorize<loop=i;lanes=8>") {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      t[j] += a[i][j];
}

// CHECK-LABEL: in reads_ahead: vectorized i with 4 lanes
KERNEL(reads_ahead, "weft-vectorize") {
  for (long i = 0; i < n; i++)
    t[i] += t[i + 1];
}

// CHECK-LABEL: in reads_behind: did not vectorize: it would break the flow dependence on 't'
KERNEL(reads_behind, "weft-vectorize") {
  for (long i = 0; i < n; i++)
    t[i + 1] += t[i];
}
