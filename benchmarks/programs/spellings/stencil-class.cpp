// A class with operator(), swapped between steps.
#include "stencil.h"

void smooth(int steps, Matrix &u, Matrix &v);

#ifdef KERNEL
void smooth(int steps, Matrix &u, Matrix &v) {
  for (int t = 0; t < steps; t++) {
    for (std::size_t y = 1; y < u.rows - 1; y++)
      for (std::size_t x = 1; x < u.cols - 1; x++)
        v(y, x) = 0.2 * (u(y, x) + u(y, x - 1) + u(y, x + 1) + u(y - 1, x) + u(y + 1, x));
    u.data.swap(v.data);
  }
}
#else
static void run_case(void) {
  Matrix u = random_matrix(NY, NX), v = random_matrix(NY, NX);
  TIMED(smooth(STEPS, u, v));
}
#endif
