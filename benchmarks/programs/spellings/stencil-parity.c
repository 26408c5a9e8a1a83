// One array whose two planes are picked by the parity of the step.
#include "stencil.h"

void smooth(int steps, int ny, int nx, double u[2][ny][nx]);

#ifdef KERNEL
void smooth(int steps, int ny, int nx, double u[2][ny][nx]) {
  for (int t = 0; t < steps; t++)
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        u[(t + 1) % 2][y][x] = 0.2 * (u[t % 2][y][x] + u[t % 2][y][x - 1] + u[t % 2][y][x + 1] +
                                      u[t % 2][y - 1][x] + u[t % 2][y + 1][x]);
}
#else
static void run_case(void) {
  void *u = array_f64(2 * NY * NX);
  TIMED(smooth(STEPS, NY, NX, u));
}
#endif
