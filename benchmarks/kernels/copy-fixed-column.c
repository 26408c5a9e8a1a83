// Adds one column of a matrix, whose row length is a power of two at the large size, to every row
// of another.
#include "case.h"

void add_column(int m, int n, int width, int k, double a[n][width], double t[m][n]);

#ifdef KERNEL
void add_column(int m, int n, int width, int k, double a[n][width], double t[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      t[i][j] += a[j][k];
}
#else
static void run_case(void) {
  int m = SIZE(13, 181, 3001), n = SIZE(19, 235, 3503), width = SIZE(11, 153, 2048);
  void *a = array_f64(n * width), *t = array_f64(m * n);
  TIMED(add_column(m, n, width, width / 3, a, t));
}
#endif
