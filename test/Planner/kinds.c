// Which kinds of step the planner picks, on the IR that -O3 leaves. Sizes are the cost model's.
// REQUIRES: x86-64-v3
// RUN: %weft-cc -I %S/../Inputs %s 2>&1 | FileCheck %s
// The same nests, run at every edge. Thresholds would send those sizes to the original.
// RUN: %run-kernels -weft-eager --before='mem2reg,instcombine,simplifycfg,loop-mssa(loop-rotate,licm)'
#include "kernel.h"

KERNEL(product, "") {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}tiled {{.*}}unrolled and jammed {{.*}}vectorized j {{.*}}copied 'b'
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double sum = 0;
      for (long k = 0; k < l; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}

// No step knows what a product is.
KERNEL(min_plus, "") {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}tiled {{.*}}unrolled and jammed {{.*}}vectorized j
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      for (long k = 0; k < l; k++) {
        double path = a[i][k] + b[k][j];
        c[i][j] = path < c[i][j] ? path : c[i][j];
      }
}

// One sum has one order.
KERNEL(one_sum, "") {
  // CHECK: :[[@LINE+1]]:3: remark: left alone:
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      t[0] += a[j][i];
}

KERNEL(columns, "") {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged to (i, j)
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      a[i][j] += b[i][j];
}

KERNEL(rows, "") {
  // CHECK: :[[@LINE+1]]:3: remark: left alone: no plan is expected to be faster
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] += b[i][j];
}

KERNEL(transpose, "") {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*(tiled|vectorized)}}
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      a[i][j] = b[j][i];
}

// Each row is a recurrence, so several run side by side.
KERNEL(filter_rows, "") {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*(vectorized|unrolled and jammed)}} i
  for (long i = 0; i < n; i++)
    for (long j = 1; j < m; j++)
      a[i][j] = 0.5 * a[i][j - 1] + b[i][j];
}

// Skewed, each cell of the result is one sum.
KERNEL(scatter, "") {
  // CHECK: :[[@LINE+1]]:3: remark: skewed j by i, {{.*}}vectorized j
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m - n; j++)
      t[i + j] += a[0][i] * b[0][j];
}
