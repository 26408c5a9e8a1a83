// A 7-point smoother on a 3-D grid, applied back and forth between two arrays.
#include "case.h"

void smooth(int pairs, int nz, int ny, int nx, double centre, double face, double u[nz][ny][nx],
            double v[nz][ny][nx]);

#ifdef KERNEL
static void smooth_once(int nz, int ny, int nx, double centre, double face, double in[nz][ny][nx],
                        double out[nz][ny][nx]) {
  for (int z = 1; z < nz - 1; z++)
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        out[z][y][x] =
            centre * in[z][y][x] + face * (in[z][y][x - 1] + in[z][y][x + 1] + in[z][y - 1][x] +
                                           in[z][y + 1][x] + in[z - 1][y][x] + in[z + 1][y][x]);
}

void smooth(int pairs, int nz, int ny, int nx, double centre, double face, double u[nz][ny][nx],
            double v[nz][ny][nx]) {
  for (int pair = 0; pair < pairs; pair++) {
    smooth_once(nz, ny, nx, centre, face, u, v);
    smooth_once(nz, ny, nx, centre, face, v, u);
  }
}
#else
static void run_case(void) {
  int pairs = SIZE(3, 11, 15), nz = SIZE(7, 29, 171), ny = SIZE(9, 35, 193), nx = SIZE(13, 45, 221);
  void *u = array_f64(nz * ny * nx), *v = array_f64(nz * ny * nx);
  TIMED(smooth(pairs, nz, ny, nx, 0.4, 0.1, u, v));
}
#endif
