// Global arrays whose sizes are compile-time constants.
#include "stencil.h"

extern double u[NY][NX], v[NY][NX];

void smooth(void);

#ifdef KERNEL
double u[NY][NX], v[NY][NX];

void smooth(void) {
  for (int t = 0; t < STEPS; t += 2) {
    for (int y = 1; y < NY - 1; y++)
      for (int x = 1; x < NX - 1; x++)
        v[y][x] = 0.2 * (u[y][x] + u[y][x - 1] + u[y][x + 1] + u[y - 1][x] + u[y + 1][x]);
    for (int y = 1; y < NY - 1; y++)
      for (int x = 1; x < NX - 1; x++)
        u[y][x] = 0.2 * (v[y][x] + v[y][x - 1] + v[y][x + 1] + v[y - 1][x] + v[y + 1][x]);
  }
}
#else
static void run_case(void) {
  for (int y = 0; y < NY; y++)
    for (int x = 0; x < NX; x++)
      u[y][x] = v[y][x] = random_unit();
  track(u, sizeof u);
  track(v, sizeof v);
  TIMED(smooth());
}
#endif
