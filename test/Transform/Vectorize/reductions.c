// Lanes along a reduction keep partial results, where any order gives the same bits.
// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"
#include <math.h>

// CHECK-LABEL: in largest_gap: unrolled and jammed i by 2, vectorized j with 8 lanes
KERNEL(largest_gap, "weft-unroll-jam<loop=i;factor=2>,weft-vectorize<loop=j;lanes=8>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      a[i][j] = 0.5 * b[i][j];
      t[0] = fmax(t[0], fabs(b[i][j] - c[i][j]));
    }
}

// Some of the quotients are NaNs.
// CHECK-LABEL: in least_square: vectorized j with 4 lanes
KERNEL(least_square, "instcombine<no-verify-fixpoint>,simplifycfg,weft-vectorize<loop=j;lanes=4>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double x = (a[i][j] > 0) / (double)(b[i][j] > 0), square = x * x, old = t[i];
      t[i] = square < old ? square : old;
    }
}

// Of the two zeros, the first to come is kept.
// CHECK-LABEL: in least_signed: did not vectorize
// CHECK-SAME: dependence on 't'
KERNEL(least_signed, "weft-vectorize<loop=j;lanes=4>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double x = 0 * a[i][j], old = t[i];
      t[i] = x < old ? x : old;
    }
}

// CHECK-LABEL: in checksum: vectorized j with 8 lanes
KERNEL(checksum, "weft-vectorize<loop=j;lanes=8>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      ((unsigned *)t)[i] -= (unsigned)(pick[j] * pick[i]);
}

// CHECK-LABEL: in running_gap: did not vectorize
KERNEL(running_gap, "weft-vectorize<loop=j;lanes=4>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      t[i] = fmax(t[i], fabs(b[i][j]));
      a[i][j] = t[i];
    }
}

// Each sum is used twice, so following every path through them would never end.
#define TWICE(steps) steps steps
// CHECK-LABEL: in shared_sums: vectorized j with 4 lanes
KERNEL(shared_sums, "weft-vectorize<loop=j;lanes=4>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double x = fabs(a[i][j]), y = fabs(b[i][j]);
      TWICE(TWICE(TWICE(TWICE(TWICE(x += y; y += x;)))))
      t[i] = fmax(t[i], y);
    }
}
