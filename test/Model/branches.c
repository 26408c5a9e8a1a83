// Branches on data leave no condition on an access whose cell the nest touches in any case.
// RUN: %clang -O0 -I %S/../Execution/Traps %s -o %t.plain && %t.plain > %t.expected
// RUN: %clang -O3 -march=x86-64-v3 -I %S/../Execution/Traps %weft -mllvm -weft-eager -g \
// RUN:   -mllvm -weft-count=weft_runs -mllvm -weft-print-plan=text %s -o %t 2>&1 | FileCheck %s
// RUN: %t | diff %t.expected -
// REQUIRES: x86-64-v3
#include "trap.h"

#define PLAN(steps) KERNEL __attribute__((annotate("weft: " steps)))
#define TILED PLAN("tile<loops=L0;sizes=4>")

// CHECK-LABEL: in common_subsequence: {{.*}}skewed{{.*}}vectorized
KERNEL void common_subsequence(int n, const char *a, const char *b, unsigned **length) {
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= n; j++)
      if (a[i - 1] == b[j - 1])
        length[i][j] = length[i - 1][j - 1] + 1;
      else if (length[i - 1][j] >= length[i][j - 1])
        length[i][j] = length[i - 1][j];
      else
        length[i][j] = length[i][j - 1];
}

// Where the first row of `g` is 0, nothing reads the first row of `side`.
// CHECK-LABEL: in largest_square: {{.*}}skewed{{.*}}vectorized
KERNEL void largest_square(int n, const char *g, unsigned *side) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      if (g[i * n + j]) {
        unsigned up = side[(i - 1) * n + j], left = side[i * n + j - 1];
        side[i * n + j] = 1 + (up < left ? up : left);
      } else {
        side[i * n + j] = 0;
      }
}

// CHECK-LABEL: in both_ways:
// CHECK:       {{^ *}}a[i][j] = {{.*}} ? {{.*}} :
TILED void both_ways(int n, const char *g, unsigned a[n][n], unsigned b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (g[j]) {
        a[i][j] = i;
        b[i][j] = j;
      } else {
        a[i][j] = 7;
      }
}

// The first store cannot wait: a load on its way may be of the same cell.
// CHECK-LABEL: in read_on_the_way:
// CHECK:       if ({{.*}}) a[i][j] = 7;
TILED void read_on_the_way(int n, const char *g, unsigned a[n][n], unsigned b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (g[j]) {
        a[i][j] = i;
        b[i][j] = a[j][i];
      } else {
        a[i][j] = 7;
      }
}

// CHECK-LABEL: in started_minimum:
// CHECK:       {{^ *}}c[i][j] = {{.*}} ? {{.*}} : c[i][j];
TILED void started_minimum(int n, const int a[n][n], int c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 1 << 20;
      for (int k = 0; k < n; k++)
        if ((a[i][k] ^ a[k][j]) < c[i][j])
          c[i][j] = a[i][k] ^ a[k][j];
    }
}

// This nest may write nothing, and `c` may be read-only.
// CHECK-LABEL: in continued_minimum:
// CHECK:       if ({{.*}}) c[i][j] =
TILED void continued_minimum(int n, const int a[n][n], int c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        if ((a[i][k] ^ a[k][j]) < c[i][j])
          c[i][j] = a[i][k] ^ a[k][j];
}

// CHECK-LABEL: in few_cases: tiled
TILED void few_cases(int n, const unsigned a[n][n], unsigned b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      switch (a[i][j] % 7) {
      case 0:
      case 5:
        b[i][j] = a[j][i];
        break;
      case 2:
        b[j][i] += 3;
      case 3:
        b[i][j] /= a[i][j];
      }
}

#define SWAPPED PLAN("interchange<order=L1:L0>")

// CHECK-LABEL: in some_terms: interchanged
SWAPPED unsigned some_terms(int n, const char *g, const unsigned a[n][n]) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (g[i])
        sum += a[i][j];
  return sum;
}

// CHECK-LABEL: in terms_by_sum: did not interchange
SWAPPED unsigned terms_by_sum(int n, const unsigned a[n][n]) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      if (sum % 3 != j % 2)
        sum += a[i][j];
  return sum;
}

#define CASE(k)                                                                                    \
  case k:                                                                                          \
    b[i][j] += a[k][j] >> k;                                                                       \
    break;

// CHECK-LABEL: in many_cases: {{.*}}a switch with more than 8 cases
TILED void many_cases(int n, const unsigned a[n][n], unsigned b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      switch (a[i][j]) { CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) }
}

volatile long weft_runs;

// The plain build has no new loops, and prints what the other must.
static void show(const char *label, const void *cells, long count) {
  show_u(label, cells, count);
#ifdef __OPTIMIZE__
  show_int("runs", weft_runs);
#else
  show_int("runs", 1);
#endif
  weft_runs = 0;
}

int main(void) {
  for (int n = opaque(31); n < 100; n += 33) {
    char *g = (char *)new_b(n * n, n);
    for (int i = 0; i < n * n; i++)
      g[i] &= 3;

    unsigned **rows = block((n + 1) * sizeof *rows);
    for (int i = 0; i <= n; i++)
      rows[i] = guarded((n + 1) * sizeof **rows, i % 2);
    // The first letters differ, so the corner is never read.
    g[0] = !g[n];
    rows[0] = (unsigned *)guarded(n * sizeof **rows, AT_START) - 1;
    common_subsequence(n, g, g + n, rows);
    show("common subsequence", rows[n], n + 1);

    memset(g + n, 0, n);
    unsigned *side = (unsigned *)guarded(n * (n - 1) * sizeof *side, AT_START) - n;
    largest_square(n, g, side);
    show("largest square", side + n, n * (n - 1));

    unsigned *ab = new_u(2 * n * n, 1), *b = ab + n * n;
    both_ways(n, g, (void *)ab, (void *)b);
    show("both ways", ab, 2 * n * n);
    read_on_the_way(n, g, (void *)ab, (void *)b);
    show("read on the way", ab, 2 * n * n);
    few_cases(n, (void *)fill_u(ab, n * n, 2), (void *)b);
    show("few cases", b, n * n);

    unsigned sum = some_terms(n, g, (void *)ab);
    show("some terms", &sum, 1);

    int *least = guarded(n * n * sizeof *least, AT_END);
    started_minimum(n, (void *)ab, (void *)least);
    show("started minimum", least, n * n);
    protect(least, n * n * sizeof *least, PROT_READ);
    continued_minimum(n, (void *)ab, (void *)least);
    show("continued minimum", least, n * n);
  }
}
