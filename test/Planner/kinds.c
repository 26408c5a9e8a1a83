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

// Each triangle of the trailing update gets a register tile and copies of its own.
KERNEL(two_triangles, "") {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}(S{{[0-9]}}aa): {{[^;]*}}vectorized{{[^;]*}}copied{{.*}}(S{{[0-9]}}aa): {{[^;]*}}vectorized{{[^;]*}}copied
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < i; j++) {
      for (long k = 0; k < j; k++)
        a[i][j] -= a[i][k] * a[k][j];
      a[i][j] /= a[j][j];
    }
    for (long j = i; j < n; j++)
      for (long k = 0; k < i; k++)
        a[i][j] -= a[i][k] * a[k][j];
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

// The maximum keeps a partial result in each lane, although the lanes run across rows.
KERNEL(largest_change, "") {
  double largest = 0;
  // CHECK: :[[@LINE+1]]:3: remark: skewed j by i, {{.*}}vectorized i
  for (long i = 1; i < n; i++)
    for (long j = 1; j < m; j++) {
      double change = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) - a[i][j];
      a[i][j] += 1.5 * change;
      if (__builtin_fabs(change) > largest)
        largest = __builtin_fabs(change);
    }
  t[0] = largest;
}

// A sum keeps its order, so its terms wait in a buffer.
KERNEL(sum_of_changes, "") {
  double sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}distributed i, skewed j by i
  for (long i = 1; i < n; i++)
    for (long j = 1; j < m; j++) {
      double change = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]) - a[i][j];
      a[i][j] += 1.5 * change;
      sum += change * change;
    }
  t[0] = sum;
}

KERNEL(insulated_plate, "") {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}aligned the loops in step, tiled (step, i)
  for (long step = 0; step < l; step++) {
    for (long i = 1; i <= n; i++)
      for (long j = 1; j <= m; j++)
        b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
    for (long i = 1; i <= n; i++) {
      b[i][0] = b[i][1];
      b[i][m + 1] = b[i][m];
    }
    for (long i = 1; i <= n; i++)
      for (long j = 0; j <= m + 1; j++)
        a[i][j] = b[i][j];
  }
}

KERNEL(routes, "") {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}split j around k{{.*}}vectorized j
  for (long k = 0; k < n; k++)
    for (long i = 0; i < n; i++)
      for (long j = 0; j < n; j++)
        if (a[i][k] + a[k][j] < a[i][j]) {
          a[i][j] = a[i][k] + a[k][j];
          b[i][j] = b[i][k];
        }
}
