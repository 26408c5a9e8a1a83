// RUN: %run-kernels 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in near_neighbours: {{.*}}aligned the loops in step, tiled (step, i) by 4x8
KERNEL(near_neighbours, "weft-align<loop=step>,weft-tile<sizes=4:8>") {
  for (long step = 0; step < m; step++) {
    for (long i = 1; i < n; i++)
      b[0][i] = 0.5 * (t[i - 1] + t[i + 1]);
    for (long i = 1; i < n; i++)
      t[i] = b[0][i];
  }
}

// CHECK-LABEL: in mirrored: did not align: no skew or shift makes loop L0 and those inside it
KERNEL(mirrored, "weft-align<loop=step>") {
  for (long step = 0; step < m; step++) {
    for (long i = 1; i < n; i++)
      b[0][i] = 0.5 * (t[i] + t[n - i]);
    for (long i = 1; i < n; i++)
      t[i] = b[0][i];
  }
}
