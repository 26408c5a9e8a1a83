// Newton's iteration for a cube root of each input, until it converges.
#include "case.h"

#include <math.h>

void cube_roots(long n, const double *value, double tolerance, double *root, int *rounds);

#ifdef KERNEL
void cube_roots(long n, const double *value, double tolerance, double *root, int *rounds) {
  for (long i = 0; i < n; i++) {
    double x = 1.0, step;
    int count = 0;
    do {
      step = (x * x * x - value[i]) / (3.0 * x * x);
      x -= step;
    } while (++count < 100 && fabs(step) > tolerance);
    root[i] = x;
    rounds[i] = count;
  }
}
#else
static void run_case(void) {
  long n = SIZE(19, 20011, 1000003);
  double *value = array_f64(n), *root = array_f64(n);
  int *rounds = array_i32(n);
  for (long i = 0; i < n; i++)
    value[i] *= 1000.0;
  TIMED(cube_roots(n, value, 1e-12, root, rounds));
}
#endif
