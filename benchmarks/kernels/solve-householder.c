// A QR factorization by Householder reflections, for least squares on a tall matrix.
#include "case.h"

#include <math.h>

void reflect(int m, int n, double a[m][n], double *diagonal);

#ifdef KERNEL
void reflect(int m, int n, double a[m][n], double *diagonal) {
  for (int k = 0; k < n; k++) {
    double norm = 0;
    for (int i = k; i < m; i++)
      norm += a[i][k] * a[i][k];
    norm = a[k][k] < 0 ? -sqrt(norm) : sqrt(norm);
    for (int i = k; i < m; i++)
      a[i][k] /= norm;
    a[k][k] += 1;
    for (int j = k + 1; j < n; j++) {
      double s = 0;
      for (int i = k; i < m; i++)
        s += a[i][k] * a[i][j];
      s = -s / a[k][k];
      for (int i = k; i < m; i++)
        a[i][j] += s * a[i][k];
    }
    diagonal[k] = -norm;
  }
}
#else
static void run_case(void) {
  int m = SIZE(19, 241, 1501), n = SIZE(11, 101, 351);
  void *a = array_f64(m * n);
  double *diagonal = array_f64(n);
  TIMED(reflect(m, n, a, diagonal));
}
#endif
