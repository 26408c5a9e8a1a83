// Cholesky factor of a symmetric positive definite matrix, built one column at a time.
#include "case.h"

#include <math.h>

void cholesky(int n, const double *spd, double *l);

#ifdef KERNEL
void cholesky(int n, const double *spd, double *l) {
  for (int col = 0; col < n; col++) {
    double square = spd[col * n + col];
    for (int p = 0; p < col; p++)
      square -= l[col * n + p] * l[col * n + p];
    double root = sqrt(square);
    l[col * n + col] = root;
    for (int row = col + 1; row < n; row++) {
      double rest = spd[row * n + col];
      for (int p = 0; p < col; p++)
        rest -= l[row * n + p] * l[col * n + p];
      l[row * n + col] = rest / root;
    }
  }
}
#else
static void run_case(void) {
  int n = SIZE(17, 211, 1201);
  double *spd = array_f64(n * n), *l = array_f64(n * n);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++)
      spd[j * n + i] = spd[i * n + j];
    spd[i * n + i] += n;
  }
  TIMED(cholesky(n, spd, l));
}
#endif
