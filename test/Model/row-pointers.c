// Single rows, named by a constant or read outside the inner loop, belong with the rest of their
// table. As arrays of their own they would overlap it, and the guard would always fail.
// RUN: %clang -O0 -ffp-contract=off %s -lm -o %t.plain && %t.plain > %t.expected
// RUN: %clang -O3 -ffp-contract=off %weft -mllvm -weft-count=weft_runs %s -lm -o %t
// RUN: %t 2> %t.runs | diff %t.expected -
// RUN: FileCheck %s < %t.runs
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline, annotate("weft: tile<loops=L0;sizes=4>")))

volatile long weft_runs;

KERNEL void factor(int n, double **a) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        a[i][j] -= a[i][k] * a[j][k];
      a[i][j] /= a[j][j];
    }
    for (int k = 0; k < i; k++)
      a[i][i] -= a[i][k] * a[i][k];
    a[i][i] = sqrt(a[i][i]);
  }
}

KERNEL void first_row(int n, double **a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] += 0.5 * a[0][j];
}

static void show(const char *label, int n, double **a) {
  for (int i = 0; i < n * n; i++)
    printf("%a\n", a[i / n][i % n]);
  fprintf(stderr, "%s %ld\n", label, weft_runs);
  weft_runs = 0;
}

int main(int argc, char **argv) {
  int n = 20 + argc;
  double **a = malloc(n * sizeof *a);
  for (int i = n - 1; i >= 0; i--) {
    a[i] = malloc(n * sizeof **a);
    for (int j = 0; j < n; j++)
      a[i][j] = i == j ? n : 1.0 / (1 + i + j);
  }
  factor(n, a);
  // CHECK: factor 1
  show("factor", n, a);
  first_row(n, a);
  // CHECK: first 1
  show("first", n, a);
  a[5] = a[0];
  first_row(n, a);
  // CHECK: shared 0
  show("shared", n, a);
}
