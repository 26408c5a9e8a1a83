// How the planner shares nests whose outer loop is not independent.
// RUN: %weft-cc -mllvm -weft-parallel %s 2>&1 | FileCheck %s

// A barrier in each tile would cost more than the tile.
void time_tiles(int steps, int n, double *now, double *next) {
  // CHECK: :[[@LINE+2]]:3: {{.*}}ran step tiles on threads as a wavefront
  // CHECK-SAME: for small sizes, {{.*}}aligned
  for (int step = 0; step < steps; step++) {
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        next[y * n + x] = now[y * n + x - 1] + now[y * n + x + 1] + now[(y - 1) * n + x] +
                          now[(y + 1) * n + x];
    double *spare = now;
    now = next;
    next = spare;
  }
}

void column_sums(int n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}ran j on threads across all of i
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] += a[i - 1][j];
}
