// Implicit heat steps on many rods, by the Thomas algorithm with two shared work rows.
#include "case.h"

void diffuse(int steps, int rods, int n, const double *rate, double *u, double *c, double *d);

#ifdef KERNEL
void diffuse(int steps, int rods, int n, const double *rate, double *u, double *c, double *d) {
  for (int t = 0; t < steps; t++)
    for (int rod = 0; rod < rods; rod++) {
      double r = rate[rod], *line = u + rod * n;
      c[0] = 0.0;
      d[0] = line[0];
      for (int i = 1; i < n; i++) {
        double scale = 1.0 / (1.0 + 2.0 * r + r * c[i - 1]);
        c[i] = -r * scale;
        d[i] = (line[i] + r * d[i - 1]) * scale;
      }
      line[n - 1] = d[n - 1];
      for (int i = n - 2; i >= 0; i--)
        line[i] = d[i] - c[i] * line[i + 1];
    }
}
#else
static void run_case(void) {
  int steps = SIZE(2, 5, 31), rods = SIZE(9, 67, 503), n = SIZE(13, 201, 607);
  double *rate = array_f64(rods), *u = array_f64(rods * n), *c = array_f64(n), *d = array_f64(n);
  TIMED(diffuse(steps, rods, n, rate, u, c, d));
}
#endif
