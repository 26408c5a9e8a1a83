// Views of type std::mdspan, made for each step over swapped pointers.
#include "stencil.h"

#include <mdspan>
#include <utility>

void smooth(int steps, std::size_t ny, std::size_t nx, double *now, double *next);

#ifdef KERNEL
void smooth(int steps, std::size_t ny, std::size_t nx, double *now, double *next) {
  for (int t = 0; t < steps; t++) {
    std::mdspan u(now, ny, nx), v(next, ny, nx);
    for (std::size_t y = 1; y < u.extent(0) - 1; y++)
      for (std::size_t x = 1; x < u.extent(1) - 1; x++)
        v[y, x] = 0.2 * (u[y, x] + u[y, x - 1] + u[y, x + 1] + u[y - 1, x] + u[y + 1, x]);
    std::swap(now, next);
  }
}
#else
static void run_case(void) {
  double *u = array_f64(NY * NX), *v = array_f64(NY * NX);
  TIMED(smooth(STEPS, NY, NX, u, v));
}
#endif
