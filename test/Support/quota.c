// The isl quota may run out at any stage: Weft then says so, and leaves the IR alone. Each stage
// has a quota of its own, so the forced plans, which need no search, reach the emitter's.
//
// RUN: %clang -O2 --target=x86_64-linux-gnu -march=x86-64-v3 -fno-vectorize -fno-slp-vectorize \
// RUN:   -fno-unroll-loops -S -emit-llvm %s -o %t.ll
// RUN: %python %S/Inputs/sweep-quota.py 1.25 %t.ll %opt -weft-eager -passes=weft \
// RUN:   | FileCheck %s
// CHECK: {{[3-9][0-9]}} quotas; in the end 6 of 6 functions are transformed

#define PLAN(steps) __attribute__((annotate("weft: " steps)))
#define PRODUCT                                                                                    \
  for (int i = 0; i < n; i++)                                                                      \
    for (int j = 0; j < n; j++) {                                                                  \
      double sum = 0;                                                                              \
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];                              \
      c[i * n + j] = sum;                                                                          \
    }

void planned(int n, double *c, double *a, double *b) { PRODUCT }

PLAN("unroll-jam<loop=L0;factor=2>,vectorize<loop=L1;lanes=4>,array-copy<array=A1;loop=L1t>")
void forced(int n, double *c, double *a, double *b) { PRODUCT }

PLAN("skew,tile") void skewed(long n, double a[n][n]) {
  for (long i = 1; i < n; i++)
    for (long j = 1; j < n - 1; j++) a[i][j] = a[i - 1][j + 1] + a[i][j - 1];
}

struct grid {
  unsigned rows, columns;
  int **cells;
};
PLAN("interchange") void rows(struct grid *g) {
  for (unsigned j = 0; j < g->columns; j++)
    for (unsigned i = 0; i < 100; i++) g->cells[i][j] += i / 3;
}

PLAN("fuse") void fused(long n, float a[n][n], float b[n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a[i][j] = b[i][j] * 2;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) b[i][j] = a[i][j] + 1;
}

PLAN("tile") void triangle(int n, double *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j += 2)
      if (a[j * n + i] > 0) a[i * n + j] = a[j * n + i];
}
