// Passes compose in any order: each adds its step to the plan of those before it.
// REQUIRES: x86-64-v3
// RUN: %run-kernels 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.weft.ll
// RUN: %run-kernels --before='mem2reg,instcombine,simplifycfg,loop-mssa(loop-rotate,licm)' 2>&1 \
// RUN:   | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in tiled_wavefront: skewed j by 2*i, interchanged to (j, i), tiled (j, i) by
KERNEL(tiled_wavefront, "weft-skew,weft-tile") {
  for (long i = 1; i < n; i++)
    for (long j = 1; j < m; j++)
      a[i][j] = a[i - 1][j + 1] + a[i][j - 1];
}

// CHECK-LABEL: in copied_tiles: tiled (j, k, i) by 16x16x16, copied
// CHECK: for (it =
// CHECK: copy a_copy[j][i] = a[i][j];
KERNEL(copied_tiles, "weft-tile<sizes=16:16:16>,weft-array-copy") {
  for (long j = 0; j < m; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}

// A step that reorders loops goes before an earlier one that would fix them.
// CHECK-LABEL: in copy_first: tiled (j, k, i) by 8x8x8, copied 'a'
KERNEL(copy_first, "weft-array-copy<array=a>,weft-tile<sizes=8:8:8>") {
  for (long j = 0; j < m; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}

// CHECK-LABEL: in registers_first: interchanged to (i, k, j), kept 'c' in registers across j
KERNEL(registers_first, "weft-scalar-replace,weft-interchange<order=i:k:j>") {
  for (long j = 0; j < m; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}

// A refused step leaves the earlier ones in place.
// CHECK-LABEL: in refused_between: did not interchange
// CHECK: in refused_between: tiled i by 4, unrolled and jammed j by 2
KERNEL(refused_between,
       "weft-tile<sizes=4>,weft-interchange<order=j:i>,weft-unroll-jam<loop=j;factor=2>") {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += a[i - 1][j + 1];
}

// CHECK-LABEL: in fused_then_tiled: {{.*}}fused {{.*}}tiled (i, j) by 4x8
KERNEL(fused_then_tiled, "weft-fuse,weft-tile<sizes=4:8>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[j][i] + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[j][i] = a[i][j] * 2;
}

// Nests that earlier passes have changed keep their steps when they are joined.
// CHECK-LABEL: in tiled_then_fused: {{.*}}tiled (i, j) by 4x8{{.*}}fused i tiles with the next i tiles
KERNEL(tiled_then_fused, "weft-tile<sizes=4:8>,weft-fuse") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[j][i] + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[j][i] = a[i][j] * 2;
}

// CHECK-LABEL: in second_changed: {{.*}}to (p, q), copied 't'{{.*}}fused i with the next p
KERNEL(second_changed,
       "weft-interchange<order=p:q>,weft-array-copy<array=t;loop=p>,weft-fuse") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[i][j] + 1;
  for (long q = 0; q < m; q++)
    for (long p = 0; p < n; p++)
      c[p][q] = a[p][q] * t[q];
}

// CHECK-LABEL: in jammed_then_fused: {{.*}}fused i with the next i{{.*}}jammed i by 2
KERNEL(jammed_then_fused, "weft-unroll-jam<loop=i;factor=2>,weft-fuse") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[i][j] + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[i][j] = a[i][j] * 2;
}

// Nests that cannot be joined stay as the earlier passes left them.
// CHECK-LABEL: in not_fused: did not fuse: it would break the flow dependence on 'a'
// CHECK-COUNT-2: in not_fused: tiled i by 4
KERNEL(not_fused, "weft-tile<sizes=4>,weft-fuse") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[i][j] + 1;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[i][j] = a[n - 1 - i][j] * 2;
}

// CHECK-LABEL: in value_used_later: interchanged to (j, i), tiled (j, i) by 4x4
KERNEL(value_used_later, "weft-interchange<order=j:i>,weft-tile<sizes=4:4>") {
  long count = 0;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      count += a[j][i] > 0;
  t[0] = count;
}

// Each nest ends with one new version, however many passes changed it.
// IR-COUNT-12: define internal {{.*}}.weft
// IR-NOT: define internal
