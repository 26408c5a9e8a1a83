// Statistics: centres one long series, then finds its autocovariance at each lag.
#include "case.h"

#include <stddef.h>

void autocovariance(size_t n, size_t lags, double *x, double *gamma);

#ifdef KERNEL
void autocovariance(size_t n, size_t lags, double *x, double *gamma) {
  double mean = 0;
  for (size_t t = 0; t < n; t++)
    mean += x[t];
  mean /= n;
  for (size_t t = 0; t < n; t++)
    x[t] -= mean;
  for (size_t lag = 0; lag < lags; lag++) {
    double sum = 0;
    for (size_t t = lag; t < n; t++)
      sum += x[t] * x[t - lag];
    gamma[lag] = sum / n;
  }
}
#else
static void run_case(void) {
  size_t n = SIZE(61, 20011, 500009), lags = SIZE(9, 100, 400);
  double *x = array_f64(n), *gamma = array_f64(lags);
  TIMED(autocovariance(n, lags, x, gamma));
}
#endif
