// Two tables of pointers lead to each row. A row or a plane that is listed twice stops the new loops.
#include "hazard.h"

PLAN("interchange<order=L2:L1:L0>") void sweep(long n, unsigned ***a, unsigned ***b) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 1; i < n - 1; i++)
    for (long j = 1; j < n - 1; j++)
      for (long k = 0; k < n; k++)
        a[i][j][k] = 3 * a[i][j][k] + a[i - 1][j][k] + b[i][j + 1][k] + b[i + 1][j - 1][k];
}

// The first plane, and the first row of each, belong to the same tables as the rest.
PLAN("interchange<order=L2:L1:L0>") void faces(long n, unsigned ***a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++) a[i][j][k] += 3 * a[0][j][k] + 5 * a[i][0][k];
}

// Only the entries that the loops read exist.
PLAN("interchange<order=L2:L0:L1>") void wedge(long n, unsigned ***a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j <= i; j++)
      for (long k = 0; k < n; k++) a[i][j][k] = 3 * a[i][j][k] + i + j;
}

static unsigned ***planes_of(unsigned *cells, long n, int is_wedge) {
  unsigned ***planes = guarded(n * sizeof *planes, AT_END);
  for (long i = 0; i < n; i++) {
    long rows = is_wedge ? i + 1 : n;
    planes[i] = guarded(rows * sizeof **planes, AT_END);
    for (long j = 0; j < rows; j++) planes[i][j] = cells + ((n - 1 - j) * n + i) * n;
  }
  return planes;
}

int main(void) {
  long n = opaque(7), size = n * n * n;
  unsigned *cells = new_u(2 * size, 1);
  unsigned ***a = planes_of(cells, n, 0), ***b = planes_of(cells + size, n, 0);
#define RUN(expected, call) NEW_PATH(expected, call), show_u(#call, cells, 2 * size)
  RUN(1, sweep(n, a, b));
  RUN(1, faces(n, a));
  RUN(1, wedge(n, planes_of(cells, n, 1)));
  RUN(0, sweep(n, a, a));
  b[3][4] = a[2][2];
  RUN(0, sweep(n, a, b));
  a[4] = a[2];
  RUN(0, faces(n, a));
}
