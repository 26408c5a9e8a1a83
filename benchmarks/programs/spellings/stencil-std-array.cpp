// Nested std::array, with a lambda for one step.
#include "stencil.h"

#include <array>

using Grid = std::array<std::array<double, NX>, NY>;

void smooth(int steps, Grid &u, Grid &v);

#ifdef KERNEL
void smooth(int steps, Grid &u, Grid &v) {
  auto step = [](const Grid &from, Grid &to) {
    for (std::size_t y = 1; y < from.size() - 1; y++)
      for (std::size_t x = 1; x < from[y].size() - 1; x++)
        to[y][x] =
            0.2 * (from[y][x] + from[y][x - 1] + from[y][x + 1] + from[y - 1][x] + from[y + 1][x]);
  };
  for (int t = 0; t < steps; t += 2) {
    step(u, v);
    step(v, u);
  }
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(smooth(STEPS, *(Grid *)u, *(Grid *)v));
}
#endif
