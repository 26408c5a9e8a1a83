// PDEs: pressure and velocity on a staggered grid of fixed size, with a source at each step.
#include "case.h"

enum { NY = 1024, NX = 1024 };
typedef struct {
  double p[NY][NX], vx[NY][NX], vy[NY][NX];
} Field;

void advance(int steps, int ny, int nx, const double *source, Field *f);

#ifdef KERNEL
void advance(int steps, int ny, int nx, const double *source, Field *f) {
  for (int t = 0; t < steps; t++) {
    for (int y = 0; y < ny; y++)
      for (int x = 1; x < nx; x++)
        f->vx[y][x] -= 0.5 * (f->p[y][x] - f->p[y][x - 1]);
    for (int y = 1; y < ny; y++)
      for (int x = 0; x < nx; x++)
        f->vy[y][x] -= 0.5 * (f->p[y][x] - f->p[y - 1][x]);
    for (int y = 0; y < ny - 1; y++)
      for (int x = 0; x < nx - 1; x++)
        f->p[y][x] -= 0.5 * (f->vx[y][x + 1] - f->vx[y][x] + f->vy[y + 1][x] - f->vy[y][x]);
    f->p[1][1] += source[t];
  }
}
#else
static void run_case(void) {
  int steps = SIZE(4, 30, 100), ny = SIZE(8, 40, NY), nx = SIZE(16, 800, NX);
  Field *f = calloc(1, sizeof(Field));
  double *source = array_f64(steps);
  // Only the rows in use are tracked, so that small sizes stay in the cache.
  double *used[] = {f->p[0], f->vx[0], f->vy[0]};
  for (int a = 0; a < 3; a++) {
    for (int i = 0; i < ny * NX; i++)
      used[a][i] = random_unit();
    track(used[a], ny * NX * sizeof(double));
  }
  TIMED(advance(steps, ny, nx, source, f));
}
#endif
