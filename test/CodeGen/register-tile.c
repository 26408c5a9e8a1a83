// Full tiles, partial tiles and packed panels give the original's bits.
// RUN: %run-kernels 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=IR < %t.weft.ll
#include "kernel.h"

// CHECK-LABEL: in packed_product: {{.*}}copied 'a' before i tiles, copied 'b' before i tiles
// CHECK: copy a_copy[i][k] = a[i][k]; // in panels of 3
// CHECK: copy b_copy[j][k] = b[k][j]; // in panels of 8
// IR-LABEL: define internal i1 @packed_product.weft
// IR: call <4 x double> @llvm.fmuladd.v4f64
KERNEL(packed_product, "weft-tile<sizes=9:16:7>,weft-unroll-jam<loop=i;factor=3>,"
                       "weft-vectorize<loop=j;lanes=8>,weft-array-copy<array=a;loop=itt>,"
                       "weft-array-copy<array=b;loop=itt>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      for (long k = 0; k < l; k++)
        c[i][j] += a[i][k] * b[k][j];
}

// Lanes that cut across rows are transposed in blocks.
// CHECK-LABEL: in lanes_across_rows: unrolled and jammed j by 4, vectorized i with 4 lanes
// IR-LABEL: define internal i1 @lanes_across_rows.weft
// IR: shufflevector <4 x double>
KERNEL(lanes_across_rows, "weft-unroll-jam<loop=j;factor=4>,weft-vectorize<loop=i;lanes=4>") {
  for (long i = 0; i < n; i++)
    for (long j = 1; j < m; j++)
      a[i][j] = 0.5 * a[i][j - 1] + b[i][j];
}

// CHECK-LABEL: in conditional_store: vectorized j with 8 lanes
KERNEL(conditional_store, "weft-vectorize<loop=j;lanes=8>") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j <= i; j++)
      if (b[i][j] > 0)
        a[i][j] = b[i][j];
}
