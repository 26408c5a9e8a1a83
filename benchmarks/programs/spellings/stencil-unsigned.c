// Unsigned subscripts, which may wrap, and != exits.
#include "stencil.h"

void smooth(int steps, unsigned ny, unsigned nx, double *u, double *v);

#ifdef KERNEL
void smooth(int steps, unsigned ny, unsigned nx, double *u, double *v) {
  for (int t = 0; t < steps; t += 2) {
    for (unsigned y = 1; y != ny - 1; y++)
      for (unsigned x = 1; x != nx - 1; x++)
        v[y * nx + x] = 0.2 * (u[y * nx + x] + u[y * nx + x - 1] + u[y * nx + x + 1] +
                               u[(y - 1) * nx + x] + u[(y + 1) * nx + x]);
    for (unsigned y = 1; y != ny - 1; y++)
      for (unsigned x = 1; x != nx - 1; x++)
        u[y * nx + x] = 0.2 * (v[y * nx + x] + v[y * nx + x - 1] + v[y * nx + x + 1] +
                               v[(y - 1) * nx + x] + v[(y + 1) * nx + x]);
  }
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(smooth(STEPS, NY, NX, u, v));
}
#endif
