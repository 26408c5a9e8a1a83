// Variable-length arrays with size_t subscripts.
#include "stencil.h"

void smooth(int steps, size_t ny, size_t nx, double u[ny][nx], double v[ny][nx]);

#ifdef KERNEL
void smooth(int steps, size_t ny, size_t nx, double u[ny][nx], double v[ny][nx]) {
  for (int t = 0; t < steps; t += 2) {
    for (size_t y = 1; y < ny - 1; y++)
      for (size_t x = 1; x < nx - 1; x++)
        v[y][x] = 0.2 * (u[y][x] + u[y][x - 1] + u[y][x + 1] + u[y - 1][x] + u[y + 1][x]);
    for (size_t y = 1; y < ny - 1; y++)
      for (size_t x = 1; x < nx - 1; x++)
        u[y][x] = 0.2 * (v[y][x] + v[y][x - 1] + v[y][x + 1] + v[y - 1][x] + v[y + 1][x]);
  }
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(smooth(STEPS, NY, NX, (void *)u, (void *)v));
}
#endif
