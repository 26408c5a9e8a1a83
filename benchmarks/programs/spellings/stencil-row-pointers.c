// Arrays of pointers to separately allocated rows.
#include "stencil.h"

void smooth(int steps, int ny, int nx, double **u, double **v);

#ifdef KERNEL
void smooth(int steps, int ny, int nx, double **u, double **v) {
  for (int t = 0; t < steps; t += 2) {
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        v[y][x] = 0.2 * (u[y][x] + u[y][x - 1] + u[y][x + 1] + u[y - 1][x] + u[y + 1][x]);
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        u[y][x] = 0.2 * (v[y][x] + v[y][x - 1] + v[y][x + 1] + v[y - 1][x] + v[y + 1][x]);
  }
}
#else
static void run_case(void) {
  double **u = random_row_pointers(NY, NX), **v = random_row_pointers(NY, NX);
  TIMED(smooth(STEPS, NY, NX, u, v));
}
#endif
