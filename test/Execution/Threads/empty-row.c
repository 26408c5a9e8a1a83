// In a wavefront, an empty row must not let the next one overtake the row before it.
//
// RUN: %clang -O0 -w -I %S/../Traps %s -o %t.plain && %t.plain > %t.expected
// RUN: %clang -O0 -Xclang -disable-O0-optnone -g -w -I %S/../Traps -c -emit-llvm %s -o %t.bc
// RUN: %opt -weft-eager -passes=mem2reg,weft -pass-remarks=weft %t.bc -o %t.weft.bc 2>&1 \
// RUN:   | FileCheck %s
// RUN: %clang -fopenmp %t.weft.bc -o %t
// RUN: env OMP_NUM_THREADS=3 %t | diff %t.expected -
#include "../Hazards/hazard.h"

// The first row takes two hundred times as long as the third, which reads it.
PLAN("parallelize<loop=L0;wavefront=64>") void relay(long rows, long n, float a[][n]) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}as a wavefront
  for (long i = 0; i < rows; i++)
    if (i != 1)
      for (long j = 0; j < n; j++)
        for (long k = 100 * i; k <= 200; k++)
          a[i + 2][j] += a[i][j];
}

int main(void) {
  enum { N = 100000 };
  float *a = new_f(5 * N, 1);
  relay(3, N, (void *)a);
  double sum = 0;
  for (long j = 0; j < N; j++)
    sum += a[4 * N + j];
  printf("%a\n", sum);
}
