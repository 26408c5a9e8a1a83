// Register tiles across several summed loops, and over a domain with a gap.
// RUN: %run-kernels 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.weft.ll
#include "kernel.h"

// The sums pass from the outer summed loop to the inner one in registers.
// CHECK-LABEL: in two_sums: {{.*}}vectorized j with 8 lanes
// IR-LABEL: define internal i1 @two_sums.weft
// IR: [[OUTER:%[0-9a-z._]+]] = phi <4 x double>
// IR: phi <4 x double> {{.*}}[ [[OUTER]],
KERNEL(two_sums, "weft-vectorize<loop=j;lanes=8>") {
  for (long j = 0; j < n; j++)
    for (long p = 0; p < m; p++)
      for (long q = 0; q < l; q++)
        t[j] += a[p][j] * b[p][q];
}

// Here some rounds are empty, and lanes start at different times.
// CHECK-LABEL: in ragged_sums: {{.*}}vectorized j with 8 lanes
KERNEL(ragged_sums, "weft-vectorize<loop=j;lanes=8>") {
  for (long j = 0; j < n; j++)
    for (long p = j; p < m; p++)
      for (long q = p; q < l; q++)
        t[j] += a[p][j] * b[p][q];
}

// CHECK-LABEL: in off_diagonal: {{.*}}vectorized i with 4 lanes
// IR-LABEL: define internal i1 @off_diagonal.weft
// IR: call <4 x double> @llvm.fmuladd.v4f64
KERNEL(off_diagonal, "weft-vectorize<loop=i;lanes=4>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      if (j != i)
        t[i] += a[j][i] * b[0][j];
}

// CHECK-LABEL: in other_rows: unrolled and jammed i by 3, vectorized j with 4 lanes
// IR-LABEL: define internal i1 @other_rows.weft
// IR: call <4 x double> @llvm.fmuladd.v4f64
KERNEL(other_rows, "weft-unroll-jam<loop=i;factor=3>,weft-vectorize<loop=j;lanes=4>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      if (i != l)
        a[i][j] += t[i] * b[l][j];
}

// Which of two jammed rows runs depends on a remainder of an outer counter.
// CHECK-LABEL: in every_other_row: unrolled and jammed i by 2
KERNEL(every_other_row, "weft-unroll-jam<loop=i;factor=2>") {
  for (unsigned long i = 0; i < n; i++)
    for (unsigned long j = 0; j < m; j++)
      for (unsigned long k = 0; k < l; k++)
        if ((i + j) % 2 == 0)
          a[k][i] -= b[k][j];
}

// Hundreds of accesses, each to another row, stay plain loops.
// CHECK-LABEL: in scattered: vectorized i with 256 lanes
// IR-LABEL: define internal i1 @scattered.weft
// IR-NOT: insertelement
KERNEL(scattered, "weft-vectorize<loop=i;lanes=256>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += b[i][j];
}

// So do hundreds of sums that would each be loaded and stored alone.
// CHECK-LABEL: in scattered_sums: {{.*}}vectorized i with 64 lanes
// IR-LABEL: define internal i1 @scattered_sums.weft
// IR-NOT: insertelement
KERNEL(scattered_sums, "weft-unroll-jam<loop=j;factor=4>,weft-vectorize<loop=i;lanes=64>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      for (long k = 0; k < l; k++)
        c[i][j] += a[k][i] * b[k][j];
}
