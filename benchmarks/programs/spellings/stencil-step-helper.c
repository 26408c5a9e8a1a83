// One step as a helper, inlined twice into the time loop.
#include "stencil.h"

void smooth(int steps, int ny, int nx, double *u, double *v);

#ifdef KERNEL
static void step(int ny, int nx, const double *from, double *to) {
  for (int y = 1; y < ny - 1; y++)
    for (int x = 1; x < nx - 1; x++)
      to[y * nx + x] = 0.2 * (from[y * nx + x] + from[y * nx + x - 1] + from[y * nx + x + 1] +
                              from[(y - 1) * nx + x] + from[(y + 1) * nx + x]);
}

void smooth(int steps, int ny, int nx, double *u, double *v) {
  for (int t = 0; t < steps; t += 2) {
    step(ny, nx, u, v);
    step(ny, nx, v, u);
  }
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(smooth(STEPS, NY, NX, u, v));
}
#endif
