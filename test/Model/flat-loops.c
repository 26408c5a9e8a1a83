// A loop over all the cells of a grid takes the shape that the grid has in the rest of the nest.
// RUN: %clang -O0 -ffp-contract=off -I %S/../Execution/Traps %s -o %t.plain
// RUN: %t.plain > %t.expected
// RUN: %clang -O3 -ffp-contract=off -I %S/../Execution/Traps %weft -mllvm -weft-eager -g \
// RUN:   -mllvm -weft-count=weft_runs -mllvm -weft-print-plan=text %s -o %t 2>&1 | FileCheck %s
// RUN: %t 2> %t.runs | diff %t.expected -
// RUN: FileCheck %s --check-prefix=RUNS < %t.runs
#include "trap.h"

#define TILED KERNEL __attribute__((annotate("weft: tile<loops=L0;sizes=2>")))
#define SMOOTH(n, m)                                                                               \
  for (int i = 1; i < n - 1; i++)                                                                  \
    for (int j = 1; j < m - 1; j++)                                                                \
      v[i * m + j] = u[(i - 1) * m + j] - u[(i + 1) * m + j] + u[i * m + j + 1];

// CHECK-LABEL: in whole_grid:
// CHECK:       u[p][[[COLUMN:L[0-9]]]] = {{.*}}v[p][[[COLUMN]]]
TILED double whole_grid(int steps, int n, int m, double *u, double *v) {
  double sum = 0;
  for (int t = 0; t < steps; t++) {
    SMOOTH(n, m)
    for (int p = 0; p < n * m; p++)
      sum += u[p] = v[p] + p;
  }
  return sum;
}

// CHECK-LABEL: in part_of_a_row:
// CHECK:       u[0][p] =
TILED double part_of_a_row(int steps, int n, int m, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    SMOOTH(n, m)
    for (int p = 0; p < n * m - 3; p++)
      u[p] = v[p] * 0.5;
  }
  return 0;
}

// CHECK-LABEL: in fixed_copy:
// CHECK:       u[[[ROW:L[0-9]]]][[[COLUMN:L[0-9]]]] = v[[[ROW]]][[[COLUMN]]];
TILED double fixed_copy(int steps, int n, int m, double *restrict u, double *restrict v) {
  for (int t = 0; t < steps; t++) {
    SMOOTH(100, 120)
    memcpy(u, v, 100 * 120 * sizeof *u);
  }
  return 0;
}

volatile long weft_runs;

static void run(const char *label, double kernel(int, int, int, double *, double *), int n, int m) {
  double *u = new_d(2 * n * m + 1, 1);
  weft_runs = 0;
  show_real(label, kernel(opaque(5), opaque(n), opaque(m), u, u + n * m));
  show_d(label, u, 2 * n * m);
  fprintf(stderr, "%s %ld\n", label, weft_runs);
}

int main(void) {
  // RUNS: whole grid 1
  run("whole grid", whole_grid, 23, 37);
  // RUNS: no rows 0
  run("no rows", whole_grid, -4, -5);
  // RUNS: part of a row 0
  run("part of a row", part_of_a_row, 23, 37);
  // RUNS: fixed copy 1
  run("fixed copy", fixed_copy, 100, 120);
}
