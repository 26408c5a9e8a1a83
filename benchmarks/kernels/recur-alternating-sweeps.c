// PDEs: implicit diffusion by alternating directions, with the elimination factors given.
#include "case.h"

void diffuse(int steps, int n, double r, const double *factor, double u[n][n]);

#ifdef KERNEL
void diffuse(int steps, int n, double r, const double *factor, double u[n][n]) {
  for (int t = 0; t < steps; t++) {
    for (int y = 0; y < n; y++) {
      for (int x = 1; x < n; x++)
        u[y][x] = (u[y][x] + r * u[y][x - 1]) * factor[x];
      for (int x = n - 2; x >= 0; x--)
        u[y][x] += r * factor[x] * u[y][x + 1];
    }
    for (int x = 0; x < n; x++) {
      for (int y = 1; y < n; y++)
        u[y][x] = (u[y][x] + r * u[y - 1][x]) * factor[y];
      for (int y = n - 2; y >= 0; y--)
        u[y][x] += r * factor[y] * u[y + 1][x];
    }
  }
}
#else
static void run_case(void) {
  int steps = SIZE(2, 5, 6), n = SIZE(17, 221, 1301);
  double r = 0.4, *factor = array_f64(n);
  void *u = array_f64(n * n);
  for (int i = 0; i < n; i++)
    factor[i] = 1 / (1 + 2 * r - (i ? r * r * factor[i - 1] : 0));
  TIMED(diffuse(steps, n, r, factor, u));
}
#endif
