// Threads merge their partial results in the original order, and store only where it would.
//
// RUN: %clang -O0 -w -I %S/../Traps %s -o %t.plain && %t.plain > %t.expected
// RUN: %clang -O0 -Xclang -disable-O0-optnone -g -w -I %S/../Traps -c -emit-llvm %s -o %t.bc
// RUN: %opt -weft-eager -passes=mem2reg,weft -pass-remarks=weft %t.bc -o %t.weft.bc 2>&1 \
// RUN:   | FileCheck %s
// RUN: %clang -fopenmp %t.weft.bc -o %t
// RUN: env OMP_NUM_THREADS=2 %t | diff %t.expected -
#include "../Hazards/hazard.h"

// Dealt out back and forth, a later row would come to the first thread.
PLAN("parallelize<loop=L0>") float largest_in_triangle(long n, const float a[n][n]) {
  float best = -2;
  // CHECK: :[[@LINE+1]]:3: {{.*}}on threads
  for (long i = 0; i < n; i++)
    for (long j = 0; j <= i; j++)
      if (a[i][j] > best)
        best = a[i][j];
  return best;
}

PLAN("parallelize<loop=L0>") void add_positive(long n, const int *a, int *sum) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}on threads
  for (long i = 0; i < n; i++)
    if (a[i] > 0)
      *sum += a[i];
}

PLAN("parallelize<loop=L0>") void raise_to_largest(long n, const float *a, float *best) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}on threads
  for (long i = 0; i < n; i++) {
    float x = a[i];
    if (x > *best)
      *best = x;
  }
}

int main(void) {
  enum { N = 64 };
  float *a = new_f(N * N, 1);
  for (int i = 0; i < N * N; i++)
    a[i] = i < 10 * N ? -1 : i < 24 * N ? -0.0f : 0.0f;
  show_real("largest", largest_in_triangle(opaque(N), (void *)a));

  add_positive(opaque(N), block(N * sizeof(int)), (int *)reserve(page()));
  show_int("added", 0);

  float *best = guarded(sizeof *best, AT_END);
  *best = 5;
  protect(best, sizeof *best, PROT_READ);
  raise_to_largest(opaque(N), a, best);
  show_real("best", *best);
}
