// Leapfrog steps of the 2-D wave equation, in three buffers picked by the step number.
#include "case.h"

void propagate(int steps, int ny, int nx, float courant, float u[3][ny][nx]);

#ifdef KERNEL
void propagate(int steps, int ny, int nx, float courant, float u[3][ny][nx]) {
  for (int t = 1; t <= steps; t++) {
    int old = (t - 1) % 3, now = t % 3, next = (t + 1) % 3;
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        u[next][y][x] = 2 * u[now][y][x] - u[old][y][x] +
                        courant * (u[now][y - 1][x] + u[now][y + 1][x] + u[now][y][x - 1] +
                                   u[now][y][x + 1] - 4 * u[now][y][x]);
  }
}
#else
static void run_case(void) {
  int steps = SIZE(5, 40, 50), ny = SIZE(15, 171, 2203), nx = SIZE(19, 263, 2411);
  void *u = array_f32(3 * ny * nx);
  TIMED(propagate(steps, ny, nx, 0.2f, u));
}
#endif
