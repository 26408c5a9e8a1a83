// Doolittle's factorization, one row of the result at a time, with a loop for each triangle.
#include "case.h"

void factor(long n, double *a);

#ifdef KERNEL
static double reduced(long n, const double *a, long row, long column, long terms) {
  double rest = a[row * n + column];
  for (long term = 0; term < terms; term++)
    rest -= a[row * n + term] * a[term * n + column];
  return rest;
}

void factor(long n, double *a) {
  for (long row = 0; row < n; row++) {
    for (long column = 0; column < row; column++)
      a[row * n + column] = reduced(n, a, row, column, column) / a[column * n + column];
    for (long column = row; column < n; column++)
      a[row * n + column] = reduced(n, a, row, column, row);
  }
}
#else
static void run_case(void) {
  long n = SIZE(17, 211, 907);
  double *a = array_f64(n * n);
  for (long i = 0; i < n; i++)
    a[i * n + i] += n;
  TIMED(factor(n, a));
}
#endif
