// Small problems run new loops that allocate nothing, and large ones the loops that copy.
// REQUIRES: x86-64-v3
// RUN: %clang -O3 -march=x86-64-v3 %weft -mllvm -weft-count=runs -Rpass=weft \
// RUN:   -Wl,--wrap=malloc %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
#include <stdio.h>
#include <string.h>

long runs, allocations;
void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes) { return allocations++, __real_malloc(bytes); }

#define PRODUCT                                                                                    \
  for (int i = 0; i < n; i++)                                                                      \
    for (int j = 0; j < n; j++)                                                                    \
      for (int k = 0; k < n; k++)                                                                  \
        c[i * n + j] += a[i * n + k] * b[k * n + j];

// REMARK: copied {{.*}}; for small sizes, {{.*}}vectorized
// REMARK-NOT: copied
__attribute__((noinline)) void product(int n, const double *a, const double *b, double *c) {
  PRODUCT
}
__attribute__((noinline, annotate("weft: off"))) void plain(int n, const double *a, const double *b,
                                                            double *c) {
  PRODUCT
}

enum { MOST = 400 };
double a[MOST * MOST], b[MOST * MOST], c[MOST * MOST], d[MOST * MOST];

int main(void) {
  for (int i = 0; i < MOST * MOST; i++)
    a[i] = 1.0 / (i + 1), b[i] = 1.0 / (i % 7 + 3);
  // CHECK: 2: 0 runs, 0 allocations, same
  // CHECK: 13: 1 runs, 0 allocations, same
  // CHECK: 24: 1 runs, 0 allocations, same
  // CHECK: 400: 1 runs, 1 allocations, same
  volatile int sizes[] = {2, 13, 24, MOST};
  for (int i = 0; i < 4; i++) {
    *(volatile long *)&runs = *(volatile long *)&allocations = 0;
    product(sizes[i], a, b, c);
    plain(sizes[i], a, b, d);
    printf("%d: %ld runs, %ld allocations, %s\n", sizes[i], *(volatile long *)&runs,
           *(volatile long *)&allocations, memcmp(c, d, sizeof c) ? "different" : "same");
  }
}
