// Flat pointers, swapped between steps.
#include "stencil.h"

void smooth(int steps, int ny, int nx, double *u, double *v);

#ifdef KERNEL
void smooth(int steps, int ny, int nx, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        v[y * nx + x] = 0.2 * (u[y * nx + x] + u[y * nx + x - 1] + u[y * nx + x + 1] +
                               u[(y - 1) * nx + x] + u[(y + 1) * nx + x]);
    double *spare = u;
    u = v;
    v = spare;
  }
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(smooth(STEPS, NY, NX, u, v));
}
#endif
