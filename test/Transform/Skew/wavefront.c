// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// Alone, the pass makes a wavefront: the inner loop carries nothing, so it can be vector lanes.
// Each phase of it has plain bounds.
// CHECK-LABEL: in wavefront: skewed K by J, interchanged to (K, J)
// CHECK: for (Ks = n; Ks <= m + 1; Ks++)
// CHECK-NEXT: for (J = 1; J <= n; J++)
// CHECK-NEXT: a[J][Ks - J + 1] = a[J - 1][Ks - J + 1] + a[J][Ks - J];
// CHECK-NEXT: for (Ks = {{.*}}m + 2{{.*}}; Ks <= {{n \+ m|m \+ n}}; Ks++)
// CHECK-NEXT: for (J = Ks - m; J <= n; J++)
// CHECK: in wavefront: {{.*}} vectorized J with 4 lanes
KERNEL(wavefront, "weft-skew,weft-vectorize<loop=J>") {
  for (long J = 1; J <= n; J++)
    for (long K = n - J; K <= m; K++)
      a[J][K + 1] = a[J - 1][K + 1] + a[J][K];
}

// CHECK-LABEL: in not_skewed: did not vectorize: it would break the flow dependence on 'a'
KERNEL(not_skewed, "weft-vectorize<loop=K>") {
  for (long J = 1; J <= n; J++)
    for (long K = n - J; K <= m; K++)
      a[J][K + 1] = a[J - 1][K + 1] + a[J][K];
}

// A front that grows, moves and shrinks.
// CHECK-LABEL: in rectangle: skewed j by i, interchanged to (j, i)
// CHECK-DAG: for (i = 1; i < js; i++)
// CHECK-DAG: for (i = js - m + 1; i < n; i++)
KERNEL(rectangle, "weft-skew") {
  for (long i = 1; i < n; i++)
    for (long j = 1; j < m; j++) {
      a[i][j] = a[i - 1][j] + a[i][j - 1];
      b[i][j] += a[i][j];
    }
}

// CHECK-LABEL: in steeper: skewed j by 2*i, interchanged to (j, i)
KERNEL(steeper, "weft-skew") {
  for (long i = 1; i < n; i++)
    for (long j = 1; j < m; j++)
      a[i][j] = a[i - 1][j + 1] + a[i][j - 1];
}

// With parameters it only skews.
// CHECK-LABEL: in by_factor: skewed j by 3*i{{$}}
// CHECK: for (js = 3*i; js < 3*i + m; js++)
// CHECK-NEXT: a[i][js - 3*i] =
KERNEL(by_factor, "weft-skew<loop=j;by=i;factor=3>") {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += a[i - 1][j];
}

// CHECK-LABEL: in no_factor_helps: did not skew: it would break the {{.*}} dependence on 't'
KERNEL(no_factor_helps, "weft-skew") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      t[0] += a[i][j];
}
