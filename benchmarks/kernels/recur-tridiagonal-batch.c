// Thomas's algorithm on many systems, one in each row, sharing a scratch row.
#include "case.h"

void solve_all(int systems, int n, const double *lower, const double *diagonal, const double *upper,
               double *rhs, double *scratch);

#ifdef KERNEL
void solve_all(int systems, int n, const double *lower, const double *diagonal, const double *upper,
               double *rhs, double *scratch) {
  for (int s = 0; s < systems; s++) {
    const double *a = lower + s * n, *b = diagonal + s * n, *c = upper + s * n;
    double *d = rhs + s * n;
    scratch[0] = c[0] / b[0];
    d[0] /= b[0];
    for (int i = 1; i < n; i++) {
      double pivot = b[i] - a[i] * scratch[i - 1];
      scratch[i] = c[i] / pivot;
      d[i] = (d[i] - a[i] * d[i - 1]) / pivot;
    }
    for (int i = n - 2; i >= 0; i--)
      d[i] -= scratch[i] * d[i + 1];
  }
}
#else
static void run_case(void) {
  int systems = SIZE(13, 101, 5003), n = SIZE(17, 203, 1009), all = systems * n;
  double *lower = array_f64(all), *diagonal = array_f64(all), *upper = array_f64(all);
  double *rhs = array_f64(all), *scratch = array_f64(n);
  for (int i = 0; i < all; i++)
    diagonal[i] += 3.0;
  TIMED(solve_all(systems, n, lower, diagonal, upper, rhs, scratch));
}
#endif
