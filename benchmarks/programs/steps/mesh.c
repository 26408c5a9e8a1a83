// The mesh generator, on a grid of SIDE by SIDE.
#ifdef KERNEL
#include "stencil-mesh-relax.c"
#else
#include "case.h"

void relax_mesh(int passes, int ny, int nx, double x[ny][nx], double y[ny][nx], double ex[ny][nx],
                double ey[ny][nx], double link[ny][nx], double diag[ny][nx], double *worst);

static void run_case(void) {
  int passes = 3, cells = SIDE * SIDE;
  double *x = array_f64(cells), *y = array_f64(cells), *worst = array_f64(passes);
  void *ex = array_f64(cells), *ey = array_f64(cells);
  void *link = array_f64(cells), *diag = array_f64(cells);
  for (int i = 0; i < cells; i++) {
    x[i] = i % SIDE + 0.3 * x[i];
    y[i] = i / SIDE + 0.3 * y[i];
  }
  TIMED(relax_mesh(passes, SIDE, SIDE, (void *)x, (void *)y, ex, ey, link, diag, worst));
}
#endif
