// Subscripts and counters that the guard must accept at ordinary sizes, and not beyond.
// RUN: %clang -O0 -ffp-contract=off -I %S/../Execution/Traps %s -o %t.plain
// RUN: %t.plain > %t.expected
// RUN: %clang -O3 -ffp-contract=off -I %S/../Execution/Traps %weft -mllvm -weft-eager -g \
// RUN:   -mllvm -weft-count=weft_runs -mllvm -weft-print-plan=text %s -o %t 2>&1 | FileCheck %s
// RUN: %t 2> %t.runs | diff %t.expected -
// RUN: FileCheck %s --check-prefix=RUNS < %t.runs
#include "trap.h"

#define TILED(name)                                                                                \
  KERNEL __attribute__((annotate("weft: tile<loops=L0;sizes=4>"))) void name(                      \
      int k, int n, const double *a, double *b)

// The row length has terms of both signs.
// CHECK-LABEL: in valid_window:
// CHECK:       b[y][x] =
TILED(valid_window) {
  for (int y = 0; y < n - k + 1; y++)
    for (int x = 0; x < n - k + 1; x++)
      for (int d = 0; d < k; d++)
        b[y * (n - k + 1) + x] += a[(y + d) * n + x + d];
}

// CHECK-LABEL: in zero_padding: {{.*}}tiled
TILED(zero_padding) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      double sum = 0;
      for (int dy = -k; dy <= k; dy++)
        for (int dx = -k; dx <= k; dx++) {
          if (y + dy < 0 || y + dy >= n || x + dx < 0 || x + dx >= n)
            continue;
          sum += a[(y + dy) * n + x + dx];
        }
      b[y * n + x] = sum;
    }
}

// CHECK-LABEL: in off_diagonal:
// CHECK:       b[i] = b[i] + a[i][j];
TILED(off_diagonal) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      if (j != i)
        sum += a[i * n + j];
    b[i] = sum;
  }
}

// CHECK-LABEL: in distance: {{.*}}tiled
TILED(distance) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i] += a[abs(i - j)] * j;
}

// LLVM computes `i + length - 1` as `i + length + 0xffffffff`.
// CHECK-LABEL: in intervals:
// CHECK-NOT:   [?]
TILED(intervals) {
  for (int length = 2; length < n; length++)
    for (int i = 1; i < n - length + 1; i++) {
      int j = i + length - 1;
      b[i * n + j] = 1;
      for (int cut = i; cut < j; cut++)
        b[i * n + j] += b[i * n + cut] * b[(cut + 1) * n + j] * a[j];
    }
}

// LLVM gives j = 0 a path of its own, on which the next j is a constant.
// CHECK-LABEL: in first_column_apart: {{.*}}tiled
TILED(first_column_apart) {
  for (int j = 0; j < n; j++) {
    double pivot = 1 + a[j];
    for (int l = 0; l < j; l++)
      pivot -= b[j * n + l] * b[j * n + l];
    b[j * n + j] = pivot;
    for (int i = j + 1; i < n; i++) {
      double rest = a[i * n + j];
      for (int l = 0; l < j; l++)
        rest -= b[i * n + l] * b[j * n + l];
      b[i * n + j] = rest / pivot;
    }
  }
}

// CHECK-LABEL: in checked_index: {{.*}}tiled
TILED(checked_index) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (j * n + i >= k)
        return;
      b[j * n + i] += a[j];
    }
}

// CHECK-LABEL: in checked_data: {{.*}}left early
TILED(checked_data) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (j * n + (int)a[i] >= k)
        return;
      b[j * n + i] += a[j];
    }
}

// CHECK-LABEL: in slanted_start:
// CHECK:       a[j][k] = a[j - 1][k] + a[j][k - 1];
KERNEL __attribute__((annotate("weft: tile<loops=L0;sizes=4>"))) void
slanted_start(int n, int last, double a[][100]) {
  for (int j = 1; j <= n; j++)
    for (int k = n - j; k <= last; k++)
      a[j][k] = a[j - 1][k] + a[j][k - 1];
}

static inline int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

// CHECK-LABEL: in many_clamps: {{.*}}past the limit of 5 sizes and offsets
KERNEL __attribute__((annotate("weft: tile<loops=L0;sizes=4>"))) void
many_clamps(int n, int top, int bottom, int dy, int left, int right, int dx, double *a, double *b) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      b[y * n + x] = a[clamp(y + dy, top, bottom) * n + clamp(x + dx, left, right)];
}

volatile long weft_runs;

static void run(const char *label, void kernel(int, int, const double *, double *), int k) {
  int n = opaque(29);
  double *b = new_d(n * n, 2);
  weft_runs = 0;
  kernel(opaque(k), n, new_d(n * n, 1), b);
  show_d(label, b, n * n);
  fprintf(stderr, "%s %ld\n", label, weft_runs);
}

int main(void) {
  // RUNS: valid window 1
  run("valid window", valid_window, 3);
  // RUNS: zero padding 1
  run("zero padding", zero_padding, 2);
  // RUNS: off diagonal 1
  run("off diagonal", off_diagonal, 0);
  // RUNS: distance 1
  run("distance", distance, 0);
  // RUNS: intervals 1
  run("intervals", intervals, 0);
  // RUNS: first column apart 1
  run("first column apart", first_column_apart, 0);
  // RUNS: check passes 1
  run("check passes", checked_index, 29 * 29);
  // RUNS: check fails 0
  run("check fails", checked_index, 29 * 29 - 1);
}
