// Statistics: the normal equations of a weighted regression on a very tall table.
#include "case.h"

void normal_equations(long rows, int terms, const double *x, const double *y, const double *w,
                      double *xtx, double *xty);

#ifdef KERNEL
void normal_equations(long rows, int terms, const double *x, const double *y, const double *w,
                      double *xtx, double *xty) {
  for (int a = 0; a < terms; a++) {
    xty[a] = 0;
    for (long r = 0; r < rows; r++)
      xty[a] += w[r] * x[r * terms + a] * y[r];
    for (int b = 0; b < terms; b++) {
      xtx[a * terms + b] = 0;
      for (long r = 0; r < rows; r++)
        xtx[a * terms + b] += w[r] * x[r * terms + a] * x[r * terms + b];
    }
  }
}
#else
static void run_case(void) {
  long rows = SIZE(31, 3001, 100003);
  int terms = SIZE(5, 18, 22);
  double *x = array_f64(rows * terms), *y = array_f64(rows), *w = array_f64(rows);
  double *xtx = array_f64(terms * terms), *xty = array_f64(terms);
  TIMED(normal_equations(rows, terms, x, y, w, xtx, xty));
}
#endif
