// Finance: American puts on a binomial lattice, rolled back in place.
#include "case.h"

void price(int options, int steps, const double *strike, const double *spot, double up, double down,
           double *value, double *result);

#ifdef KERNEL
void price(int options, int steps, const double *strike, const double *spot, double up, double down,
           double *value, double *result) {
  for (int o = 0; o < options; o++) {
    for (int i = 0; i <= steps; i++)
      value[i] = strike[o] > spot[2 * i] ? strike[o] - spot[2 * i] : 0.0;
    for (int t = steps - 1; t >= 0; t--)
      for (int i = 0; i <= t; i++) {
        double hold = down * value[i] + up * value[i + 1],
               exercise = strike[o] - spot[steps - t + 2 * i];
        value[i] = hold > exercise ? hold : exercise;
      }
    result[o] = value[0];
  }
}
#else
static void run_case(void) {
  int options = SIZE(2, 8, 400), steps = SIZE(15, 500, 1000);
  double *strike = array_f64(options), *spot = array_f64(2 * steps + 1);
  double *value = array_f64(steps + 1), *result = array_f64(options);
  for (int i = 0; i <= 2 * steps; i++)
    spot[i] = i ? spot[i - 1] * (1 + 2.0 / steps) : 0.07;
  TIMED(price(options, steps, strike, spot, 0.4999, 0.4999, value, result));
}
#endif
