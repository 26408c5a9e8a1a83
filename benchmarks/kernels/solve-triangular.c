// Forward substitution in place, for one right-hand side after another.
#include "case.h"

void substitute(int n, int sides, double lower[n][n], double x[n][sides]);

#ifdef KERNEL
void substitute(int n, int sides, double lower[n][n], double x[n][sides]) {
  for (int r = 0; r < sides; r++)
    for (int i = 0; i < n; i++) {
      double rest = x[i][r];
      for (int k = 0; k < i; k++)
        rest -= lower[i][k] * x[k][r];
      x[i][r] = rest / lower[i][i];
    }
}
#else
static void run_case(void) {
  int n = SIZE(15, 201, 901), sides = SIZE(11, 163, 715);
  double *lower = array_f64(n * n), *x = array_f64(n * sides);
  for (int i = 0; i < n; i++)
    lower[i * n + i] += n;
  TIMED(substitute(n, sides, (void *)lower, (void *)x));
}
#endif
