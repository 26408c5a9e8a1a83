// The suggested directives, and the same results once they are pasted in.
// RUN: %clang -O2 -g %weft -Rpass-analysis=weft -fno-caret-diagnostics %s -o %t.plain 2> %t.remarks
// RUN: FileCheck %s < %t.remarks --implicit-check-not='is parallel'
// RUN: %python %S/Inputs/paste-directives.py %s < %t.remarks > %t.c
// RUN: grep -c '^#pragma omp' %t.c | FileCheck %s --check-prefix=PASTED
// RUN: %clang -O0 -fopenmp %t.c -o %t.pasted
// RUN: %t.plain > %t.expected
// RUN: env OMP_NUM_THREADS=3 %t.pasted | diff %t.expected -
// RUN: %clang -O2 %weft -Rpass-analysis=weft -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=NO-G

// PASTED: 5
// NO-G: is parallel{{.*}}; compile with -g for its directive
// NO-G-NOT: ; use #pragma
#include <stdio.h>

#define KERNEL __attribute__((noinline))

KERNEL void shift(int n, double *to, const double *from) {
  // CHECK: :[[@LINE+1]]:3: remark: loop i is parallel if these do not overlap: 'from' and 'to'; use #pragma omp parallel for [
  for (int i = 0; i < n; i++)
    to[i] = from[i] + 1;
}

KERNEL void smooth_rows(int n, double a[n][n]) {
  int j;
  double last;
  // CHECK: :[[@LINE+1]]:3: remark: loop i is parallel; use #pragma omp parallel for private(j, last) [
  for (int i = 0; i < n; i++) {
    last = 0;
    for (j = 0; j < n; j++)
      a[i][j] = last = 0.5 * (last + a[i][j]);
  }
}

KERNEL double halve(int n, double *a) {
  double half = 0;
  // CHECK: :[[@LINE+1]]:3: remark: loop i is parallel; use #pragma omp parallel for lastprivate(half) [
  for (int i = 0; i < n; i++) {
    half = a[i] / 2;
    a[i] = half + 1;
  }
  return half;
}

KERNEL long summarize(int n, const double *a) {
  long sum = 0, most = 0;
  // CHECK: :[[@LINE+1]]:3: remark: loop i is parallel; use #pragma omp parallel for reduction(+: sum) reduction(max: most) [
  for (int i = 0; i < n; i++) {
    long whole = (long)(1000 * a[i]);
    sum += whole;
    most = whole > most ? whole : most;
  }
  return sum ^ most;
}

KERNEL void reverse_sums(int n, double a[n][n]) {
  double sums[100];
  // CHECK: :[[@LINE+1]]:3: remark: loop i is parallel; use #pragma omp parallel for {{(last)?}}private(sums) [
  for (int i = 0; i < n; i++) {
    double forward = 0, backward = 0;
    for (int j = 0; j < n; j++)
      sums[j] = forward += a[i][j];
    for (int j = 0; j < n; j++)
      a[i][j] = backward += sums[n - 1 - j];
  }
}

KERNEL void reverse_sums_in(int n, double a[restrict n][n], double *sums) {
  // CHECK: :[[@LINE+1]]:3: remark: loop i is parallel; each thread needs its own scratch space in place of 'sums'
  for (int i = 0; i < n; i++) {
    double forward = 0, backward = 0;
    for (int j = 0; j < n; j++)
      sums[j] = forward += a[i][j];
    for (int j = 0; j < n; j++)
      a[i][j] = backward += sums[n - 1 - j];
  }
}

KERNEL double ordered_sum(int n, const double *a) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

int main(void) {
  enum { N = 100 };
  static double a[N][N], b[N][N], sums[N];
  double *cells = a[0], seed = 0.3;
  for (int i = 0; i < N * N; i++)
    cells[i] = seed = 3.9 * seed * (1 - seed);
  smooth_rows(N, a);
  printf("%a\n", halve(N * N, cells));
  printf("%ld\n", summarize(N * N, cells));
  reverse_sums(N, a);
  reverse_sums_in(N, a, sums);
  shift(N * N, b[0], cells);
  printf("%a\n", ordered_sum(N * N, b[0]));
}
