// In-place Gauss-Seidel sweeps for Poisson's equation on a 2-D grid.
#include "case.h"

void sweep(int sweeps, int ny, int nx, double h2, double source[ny][nx], double u[ny][nx]);

#ifdef KERNEL
void sweep(int sweeps, int ny, int nx, double h2, double source[ny][nx], double u[ny][nx]) {
  for (int s = 0; s < sweeps; s++)
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        u[y][x] =
            0.25 * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] + h2 * source[y][x]);
}
#else
static void run_case(void) {
  int sweeps = SIZE(5, 21, 17), ny = SIZE(13, 191, 1801), nx = SIZE(19, 235, 2103);
  void *source = array_f64(ny * nx), *u = array_f64(ny * nx);
  TIMED(sweep(sweeps, ny, nx, 1e-3, source, u));
}
#endif
