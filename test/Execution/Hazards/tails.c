// What whole windows and whole tiles leave over: each cell is updated once, and no other is touched.
#include "hazard.h"

PLAN("vectorize<loop=L1;lanes=16>")
void in_place(int rows, int n, double *restrict a) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++) a[i * n + j] = a[i * n + j] * 3 + j;
}

PLAN("vectorize<loop=L1;lanes=16>")
void known_length(int rows, double (*restrict a)[43]) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < 43; j++) a[i][j] = a[i][j] / 3 + j;
}

// The row below overwrites a cell eight steps later, unless the row has ended by then.
PLAN("unroll-jam<loop=L0;factor=2>,vectorize<loop=L1;lanes=16>")
void overwritten(int rows, int n, double (*restrict a)[64], double *restrict last) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++) last[j - 8 * i] = a[i][j] += 1;
}

// The cells between the lanes keep their values, and the last lane is the last cell.
PLAN("vectorize<loop=L1;lanes=8>")
void spaced(int rows, int n, const double *restrict in, double *restrict out) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n; j++) out[2 * j] = out[2 * j] * 0.5 + in[3 * j] * i;
}

// Each row's sum starts at another step.
PLAN("unroll-jam<loop=L0;factor=4>,vectorize<loop=L1;lanes=8>")
void ragged_rows(int n, const double *restrict a, const double *restrict b, double *restrict c) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = i + 1; k < n; k++) c[i * n + j] += a[k * n + i] * b[k * n + j];
}

int main(void) {
  for (int n = opaque(1); n < 40; n += 3) {
    double *a = new_d(n * n, 1), *b = new_d(n * n, 2), *c = new_d(n * n, 3);
    in_place(n, n, a);
    show_d("in place", a, n * n);
    ragged_rows(n, a, b, c);
    show_d("ragged rows", c, n * n);
    double *in = fill_d(guarded((3 * n - 2) * sizeof(double), AT_END), 3 * n - 2, 4);
    double *out = fill_d(guarded((2 * n - 1) * sizeof(double), AT_END), 2 * n - 1, 5);
    spaced(opaque(3), n, in, out);
    show_d("spaced", out, 2 * n - 1);
    double *grid = new_d(5 * 64, 6);
    overwritten(opaque(4), n, (void *)grid, grid + 4 * 64 + 24);
    known_length(opaque(5), (void *)grid);
    show_d("grid", grid, 5 * 64);
  }
}
