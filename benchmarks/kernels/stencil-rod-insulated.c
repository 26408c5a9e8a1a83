// Heat in a long rod with insulated ends, in two buffers picked by the step's parity.
#include "case.h"

void conduct(int steps, long n, double rate, double u[2][n]);

#ifdef KERNEL
void conduct(int steps, long n, double rate, double u[2][n]) {
  for (int t = 0; t < steps; t++) {
    const double *from = u[t % 2];
    double *to = u[(t + 1) % 2];
    for (long x = 1; x < n - 1; x++)
      to[x] = from[x] + rate * (from[x - 1] - 2.0 * from[x] + from[x + 1]);
    to[0] = to[1];
    to[n - 1] = to[n - 2];
  }
}
#else
static void run_case(void) {
  int steps = SIZE(6, 60, 70);
  long n = SIZE(67, 30011, 4000037);
  void *u = array_f64(2 * n);
  TIMED(conduct(steps, n, 0.3, u));
}
#endif
