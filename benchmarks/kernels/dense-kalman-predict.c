// The covariance step of a Kalman filter, P = F P F' + Q, on a state whose size is a power of two.
#include "case.h"

#include <string.h>

void predict(int n, const double *f, const double *q, double *work, double *p);

#ifdef KERNEL
void predict(int n, const double *f, const double *q, double *work, double *p) {
  memset(work, 0, sizeof(double) * n * n);
  for (int r = 0; r < n; r++)
    for (int s = 0; s < n; s++)
      for (int c = 0; c < n; c++)
        work[r * n + c] += f[r * n + s] * p[s * n + c];
  for (int r = 0; r < n; r++)
    for (int c = r; c < n; c++) {
      double entry = q[r * n + c];
      for (int s = 0; s < n; s++)
        entry += work[r * n + s] * f[c * n + s];
      p[r * n + c] = p[c * n + r] = entry;
    }
}
#else
static void run_case(void) {
  int n = SIZE(16, 128, 512);
  double *f = array_f64(n * n), *q = array_f64(n * n), *work = array_f64(n * n),
         *p = array_f64(n * n);
  TIMED(predict(n, f, q, work, p));
}
#endif
