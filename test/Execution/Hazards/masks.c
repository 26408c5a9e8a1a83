// The points that a partial tile turns off must give no values, and look up no rows.
#include "hazard.h"

// No dependence joins the two statements, but lanes 2 and 3 of the first would feed the second.
PLAN("vectorize<loop=L0;lanes=4>")
void missing_lanes(int n, int m, double (*restrict a)[8], double (*restrict b)[8]) {
  // CHECK: :[[@LINE+1]]:3: remark: vectorized
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      if (i > j && j < 2) {
        a[i][j] = b[i][j] * 3;
        b[i][j + 4] = a[i][j + 2];
      }
}

// All lanes name one cell, though only one of them ever runs.
PLAN("unroll-jam<loop=L0;factor=2>,vectorize<loop=L1;lanes=4>")
void one_writer(int n, int k, double *restrict a, const double *restrict b) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}does not fit a register tile
  for (int j = 0; j < n; j++)
    for (int l = 0; l < n; l++)
      for (int i = 0; i < n; i++)
        if (j == l) a[i * n + l] = b[i * n + j] + k;
}

PLAN("vectorize<loop=L1;lanes=4>")
void far_rows(long n, long skip, double **rows, double *restrict b) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++) b[i * n + j] += i >= skip ? rows[i - skip][j] : 1;
  }
}

int main(void) {
  int n = opaque(23);
  double *a = new_d(n * n, 1), *b = new_d(n * n, 2);
  missing_lanes(n, opaque(2), (void *)a, (void *)b);
  show_d("missing lanes", b, n * n);
  one_writer(n, opaque(1), a, b);
  show_d("one writer", a, n * n);
  double *rows[] = {a, a + n, a + 2 * n};
  far_rows(n, opaque(n - 3), rows, b);
  far_rows(n, opaque(1000000000), rows, b);
  show_d("far rows", b, n * n);
}
