void product(long n, double a[n][n], double b[n][n], double c[n][n]) {
  for (long j = 0; j < n; j++)
    for (long k = 0; k < n; k++)
      for (long i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}

// RUN: %weft-cc %s -Os 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: %weft-cc %s -Oz 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: :2:3: remark: left alone: its function is optimized for size

// RUN: %weft-cc %s -O0 2>&1 | count 0

// RUN: %weft-cc %s -mllvm -weft-steps=interchange,unroll-jam 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STEPS --implicit-check-not='{{tiled|copied|vectorized}}'
// STEPS: remark: interchanged

// RUN: %weft-cc %s -mllvm -weft-tile-sizes=40,24,12 2>&1 | FileCheck %s --check-prefix=SIZES
// SIZES: tiled {{.*}} by 40x24

// RUN: %weft-cc %s -mllvm '-weft-plan=tile<sizes=5:6>' 2>&1 | FileCheck %s --check-prefix=PLAN
// PLAN: tiled (j, k) by 5x6

// The passes can stand at the top level, before or after module passes.
// RUN: %emit-ir %s > %t.ll
// RUN: %remarks -passes='mem2reg,weft-tile<sizes=5:6>' %t.ll 2>&1 | FileCheck %s --check-prefix=PLAN
// RUN: %remarks -passes='globaldce,mem2reg,weft-tile<sizes=5:6>,globaldce' %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PLAN
// RUN: %remarks -passes='mem2reg,weft-tile<function=other>' %t.ll 2>&1 | count 0

// The planner leaves a nest that already has a plan.
// RUN: %remarks -passes='mem2reg,weft-tile<sizes=5:6>,weft' %t.ll 2>&1 | count 1
