// The GARCH(1, 1) volatility of each asset, and its standardized returns.
#include "case.h"

#include <math.h>

void standardize(int assets, int days, const double *omega, const double *returns, double *shocks);

#ifdef KERNEL
void standardize(int assets, int days, const double *omega, const double *returns, double *shocks) {
  for (int a = 0; a < assets; a++) {
    const double *r = returns + (long)a * days;
    double variance = omega[a] / 0.05;
    for (int d = 0; d < days; d++) {
      shocks[(long)a * days + d] = r[d] / sqrt(variance);
      variance = omega[a] + 0.1 * r[d] * r[d] + 0.85 * variance;
    }
  }
}
#else
static void run_case(void) {
  int assets = SIZE(11, 101, 3001), days = SIZE(19, 253, 2521);
  double *omega = array_f64(assets), *returns = array_f64(assets * days),
         *shocks = array_f64(assets * days);
  TIMED(standardize(assets, days, omega, returns, shocks));
}
#endif
