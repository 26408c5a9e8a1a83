// Vectors of vectors.
#include "stencil.h"

void smooth(int steps, Rows &u, Rows &v);

#ifdef KERNEL
void smooth(int steps, Rows &u, Rows &v) {
  const std::size_t ny = u.size(), nx = u[0].size();
  for (int t = 0; t < steps; t += 2) {
    for (std::size_t y = 1; y < ny - 1; y++)
      for (std::size_t x = 1; x < nx - 1; x++)
        v[y][x] = 0.2 * (u[y][x] + u[y][x - 1] + u[y][x + 1] + u[y - 1][x] + u[y + 1][x]);
    for (std::size_t y = 1; y < ny - 1; y++)
      for (std::size_t x = 1; x < nx - 1; x++)
        u[y][x] = 0.2 * (v[y][x] + v[y][x - 1] + v[y][x + 1] + v[y - 1][x] + v[y + 1][x]);
  }
}
#else
static void run_case(void) {
  Rows u = random_rows(NY, NX), v = random_rows(NY, NX);
  TIMED(smooth(STEPS, u, v));
}
#endif
