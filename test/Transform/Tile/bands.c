// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in strip_mine: tiled i by 8
// CHECK: for (it = 0; it <= floordiv(n - 1, 8); it++)
// CHECK-NEXT: for (i = 8*it; i <= min(n - 1, 8*it + 7); i++)
KERNEL(strip_mine, "weft-tile<sizes=8>") {
  for (long i = 0; i < n; i++)
    t[i + 1] += t[i];
}

// CHECK-LABEL: in transpose: tiled (i, j) by 4x16
// CHECK: for (it = 0;
// CHECK-NEXT: for (jt = 0;
// CHECK-NEXT: for (i = 4*it;
// CHECK-NEXT: for (j = 16*jt;
KERNEL(transpose, "weft-tile<sizes=4:16>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[j][i];
}

// CHECK-LABEL: in product: tiled ({{.*}}k, i) by
KERNEL(product, "weft-tile") {
  for (long j = 0; j < m; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}

// CHECK-LABEL: in reads_above_left: tiled (i, j) by 3x5
KERNEL(reads_above_left, "weft-tile<sizes=3:5>") {
  for (long i = 1; i < n; i++)
    for (long j = 1; j < m; j++)
      a[i][j] += a[i - 1][j - 1];
}

// CHECK-LABEL: in reads_above_right: did not tile: it would break the flow dependence on 'a'
// CHECK-SAME: distance (1, -1)
KERNEL(reads_above_right, "weft-tile<sizes=3:5>") {
  for (long i = 1; i < n; i++)
    for (long j = 1; j < m; j++)
      a[i][j] += a[i - 1][j + 1];
}

// CHECK-LABEL: in counts_down: tiled (i, j) by 4x8
// CHECK: for (i = {{.*}}; i >= {{.*}}; i--)
KERNEL(counts_down, "weft-tile<sizes=4:8>") {
  for (long i = n - 1; i >= 0; i--)
    for (long j = i; j < m; j += 2)
      a[i][j] += a[i + 1][j];
}

// CHECK-LABEL: in two_levels: tiled (i, j) by 16x16
// CHECK: in two_levels: tiled (i, j) by 16x16, tiled (i, j) by 4x4
KERNEL(two_levels, "weft-tile<sizes=16:16>,weft-tile<sizes=4:4>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[j][i];
}

// Each part of a nest gets its own tiles, and the remark tells them apart.
// CHECK-LABEL: in two_sweeps:
// CHECK-SAME: line [[@LINE+5]]: tiled (i, j) by {{[0-9x]+}}; line [[@LINE+8]]: tiled (p, q) by
KERNEL(two_sweeps, "weft-tile") {
  for (long step = 0; step < 2; step++) {
    for (long i = 0; i < n; i++)
      for (long j = 0; j < n; j++)
        a[i][j] += b[j][i];
    for (long p = 0; p < n; p++)
      for (long q = 0; q < n; q++)
        b[p][q] -= a[q][p];
  }
}
