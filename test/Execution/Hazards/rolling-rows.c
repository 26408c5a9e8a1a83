// Tables that keep only their last rows, and work rows that are read at their ends.
#include "hazard.h"

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define COST(up, left, corner) MIN(MIN(up, left) + 1, (corner) + (a[i] % 4 != b[j - 1] % 4))
#define TABLE(name) KERNEL void name(int n, int m, unsigned *a, unsigned *b, unsigned *above, unsigned *row)

TABLE(in_place) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}split j around i tiles{{.*}}vectorized i
  for (int i = 0; i < n; i++) {
    unsigned corner = row[0];
    row[0] = i;
    for (int j = 1; j <= m; j++) {
      unsigned up = row[j];
      row[j] = COST(up, row[j - 1], corner);
      corner = up;
    }
  }
}

// Two rows make one step of the model, so the borders lie on a diagonal of slope two.
TABLE(swapped) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}split j around i tiles{{.*}}vectorized i
  for (int i = 0; i < n; i++) {
    row[0] = i;
    for (int j = 1; j <= m; j++) row[j] = COST(above[j], row[j - 1], above[j - 1]);
    unsigned *spare = above;
    above = row, row = spare;
  }
}

TABLE(copied) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}split j around i tiles{{.*}}vectorized i
  for (int i = 0; i < n; i++) {
    row[0] = i;
    for (int j = 1; j <= m; j++) row[j] = COST(above[j], row[j - 1], above[j - 1]);
    for (int j = 0; j <= m; j++) above[j] = row[j];
  }
}

TABLE(with_gaps) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}skewed j by i{{.*}}vectorized i
  for (int i = 0; i < n; i++) {
    unsigned gap = 9, left = 0, corner = 0;
    for (int j = 1; j <= m; j++) {
      unsigned up = row[j];
      gap = MIN(gap + 1, left + 3);
      row[j] = left = COST(up, gap, corner);
      corner = up;
    }
  }
}

// The read of d[m - 1] follows a write only because the guard asks for m >= 1.
KERNEL void tridiagonal(int n, int m, const double *r, double *u, double *d) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized i
  for (int i = 0; i < n; i++) {
    d[0] = u[i * m];
    for (int j = 1; j < m; j++) d[j] = (u[i * m + j] + r[i] * d[j - 1]) / 3;
    u[i * m + m - 1] = d[m - 1];
    for (int j = m - 2; j >= 0; j--) u[i * m + j] = d[j] - 0.5 * u[i * m + j + 1];
  }
}

int main(void) {
  void (*tables[])(int, int, unsigned *, unsigned *, unsigned *, unsigned *) = {in_place, swapped,
                                                                                copied, with_gaps};
  for (int n = 1; n < 140; n += 23)
    for (int m = 2; m < 170; m += 33) {
      for (int kind = 0; kind < 4; kind++) {
        unsigned *a = new_u(n, 1), *b = new_u(m, 2);
        unsigned *above = new_u(m + 1, 3), *row = new_u(m + 1, 4);
        NEW_PATH(1, tables[kind](n, m, a, b, above, row));
        show_u("above", above, m + 1), show_u("row", row, m + 1);
      }
      double *u = new_d(n * m, 5), *d = new_d(m, 6);
      NEW_PATH(1, tridiagonal(n, m, new_d(n, 7), u, d));
      show_d("u", u, n * m), show_d("d", d, m);
    }
}
