// How many threads the process has, after small and large calls.
// RUN: %clang -O3 %weft -mllvm -weft-parallel -fopenmp %s -o %t
// RUN: env OMP_NUM_THREADS=3 %t | FileCheck %s -DALL=3
// RUN: env OMP_NUM_THREADS=1 %t | FileCheck %s -DALL=1
// RUN: env OMP_NUM_THREADS=3 OMP_MAX_ACTIVE_LEVELS=2 %t nested | FileCheck %s -DALL=2
// Without the option there is no call to the runtime.
// RUN: %clang -O3 %weft -mllvm -weft-eager -S -emit-llvm %s -o - | not grep -E 'kmpc|omp_'

// CHECK: small: 1
// CHECK: large: [[ALL]]
#include <stdio.h>

enum { LARGE = 300 };
static double a[LARGE * LARGE], b[LARGE * LARGE], c[2][LARGE * LARGE];

__attribute__((noinline)) void product(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

static void report(const char *when) {
  FILE *status = fopen("/proc/self/status", "r");
  char line[256];
  for (int threads; fgets(line, sizeof line, status);)
    if (sscanf(line, "Threads: %d", &threads) == 1)
      printf("%s: %d\n", when, threads);
  fclose(status);
}

int main(int argc, char **argv) {
  product(24, a, b, c[0]);
  report("small");
  if (argc == 1) {
    product(LARGE, a, b, c[0]);
  } else {
#pragma omp parallel for num_threads(2)
    for (int copy = 0; copy < 2; copy++)
      product(LARGE, a, b, c[copy]);
  }
  report("large");
}
