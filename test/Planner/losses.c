// Shapes and data on which new loops would lose run the original ones.
// REQUIRES: x86-64-v3
// RUN: %clang -O3 -march=x86-64-v3 %weft -mllvm -weft-count=runs -Rpass=weft -Rpass-missed=weft \
// RUN:   -fno-caret-diagnostics %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
#include <stdio.h>

#define KERNEL __attribute__((noinline))
volatile long runs;

// A sparse mask makes the original far cheaper than any loop that tests it at every point.
KERNEL void masked(int n, const int *mask, const double *a, const double *b, double *c) {
  // REMARK: :[[@LINE+1]]:3: remark: left alone: a test on data skips a whole inner loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (mask[i * n + j])
        for (int k = 0; k < n; k++)
          c[i * n + j] += a[i * n + k] * b[j * n + k];
}

// The channels are few, and vectors along them are all that a plan would bring.
KERNEL void premultiply(int pixels, int channels, int alpha, float *image) {
  // REMARK: :[[@LINE+1]]:3: remark: left alone: no plan is expected to be faster
  for (int p = 0; p < pixels; p++) {
    float weight = image[p * channels + alpha];
    for (int c = 0; c < channels; c++)
      if (c != alpha)
        image[p * channels + c] *= weight;
  }
}

KERNEL void batch(int count, int n, const int *active, const double *a, double *c) {
  for (int b = 0; b < count; b++)
    if (active[b])
      // REMARK: :[[@LINE+1]]:7: remark: {{.*}}vectorized j
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
          for (int k = 0; k < n; k++)
            c[(b * n + i) * n + j] += a[i * n + k] * a[k * n + j];
}

KERNEL void chain(int steps, int states, const double *move, double *p) {
  for (int t = 1; t < steps; t++)
    for (int j = 0; j < states; j++) {
      double sum = 0;
      for (int i = 0; i < states; i++)
        sum += p[(t - 1) * states + i] * move[i * states + j];
      p[t * states + j] = sum;
    }
}

KERNEL void smooth(int steps, int n, int m, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        b[i * m + j] = a[i * m + j - 1] + a[i * m + j + 1] + a[(i - 1) * m + j] + a[(i + 1) * m + j];
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        a[i * m + j] = b[i * m + j];
  }
}

double x[1 << 20], y[1 << 20];

static void report(const char *label) {
  printf("%s: %ld\n", label, runs);
  runs = 0;
}

int main(int argc, char **argv) {
  // CHECK: few states: 0
  chain(100000, argc + 2, x, y), report("few states");
  // CHECK: many states: 1
  chain(100, argc + 200, x, y), report("many states");
  // CHECK: narrow grid: 0
  smooth(10, 100000, argc + 5, x, y), report("narrow grid");
  // CHECK: wide grid: 1
  smooth(10, 1000, argc + 900, x, y), report("wide grid");
}
