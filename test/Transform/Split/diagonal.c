// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in around_pivot: {{.*}}split i around k
// CHECK: for (i = 0; i < k; i++)
// CHECK: t[k] = t[k] + t[k] * a[k][k];
// CHECK: for (i = k + 1; i < n; i++)
KERNEL(around_pivot, "weft-split<loop=i;around=k>") {
  for (long k = 0; k < n; k++)
    for (long i = 0; i < n; i++)
      t[i] += t[k] * a[k][i];
}

// CHECK-LABEL: in around_inner_loop: did not split: loop L1 is not around loop L0
KERNEL(around_inner_loop, "weft-split<loop=k;around=i>") {
  for (long k = 0; k < n; k++)
    for (long i = 0; i < n; i++)
      t[i] += t[k] * a[k][i];
}
