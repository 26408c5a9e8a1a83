// Elliptic mesh smoothing: residuals first, then a tridiagonal solve down each column.
#include "case.h"

#include <math.h>

void relax_mesh(int passes, int ny, int nx, double x[ny][nx], double y[ny][nx], double ex[ny][nx],
                double ey[ny][nx], double link[ny][nx], double diag[ny][nx], double *worst);

#ifdef KERNEL
void relax_mesh(int passes, int ny, int nx, double x[ny][nx], double y[ny][nx], double ex[ny][nx],
                double ey[ny][nx], double link[ny][nx], double diag[ny][nx], double *worst) {
  for (int pass = 0; pass < passes; pass++) {
    double largest = 0.0;
    for (int r = 1; r < ny - 1; r++)
      for (int c = 1; c < nx - 1; c++) {
        double xc = 0.5 * (x[r][c + 1] - x[r][c - 1]), yc = 0.5 * (y[r][c + 1] - y[r][c - 1]);
        double xr = 0.5 * (x[r + 1][c] - x[r - 1][c]), yr = 0.5 * (y[r + 1][c] - y[r - 1][c]);
        double gcc = xc * xc + yc * yc, grr = xr * xr + yr * yr, gcr = xc * xr + yc * yr;
        ex[r][c] =
            grr * (x[r][c + 1] - 2.0 * x[r][c] + x[r][c - 1]) +
            gcc * (x[r + 1][c] - 2.0 * x[r][c] + x[r - 1][c]) -
            0.5 * gcr * (x[r + 1][c + 1] - x[r + 1][c - 1] - x[r - 1][c + 1] + x[r - 1][c - 1]);
        ey[r][c] =
            grr * (y[r][c + 1] - 2.0 * y[r][c] + y[r][c - 1]) +
            gcc * (y[r + 1][c] - 2.0 * y[r][c] + y[r - 1][c]) -
            0.5 * gcr * (y[r + 1][c + 1] - y[r + 1][c - 1] - y[r - 1][c + 1] + y[r - 1][c - 1]);
        link[r][c] = gcc;
        diag[r][c] = 2.0 * (gcc + grr);
        double size = fabs(ex[r][c]) + fabs(ey[r][c]);
        if (size > largest)
          largest = size;
      }
    worst[pass] = largest;

    for (int c = 1; c < nx - 1; c++) {
      for (int r = 2; r < ny - 1; r++) {
        double ratio = link[r][c] / diag[r - 1][c];
        diag[r][c] -= ratio * link[r - 1][c];
        ex[r][c] += ratio * ex[r - 1][c];
        ey[r][c] += ratio * ey[r - 1][c];
      }
      ex[ny - 2][c] /= diag[ny - 2][c];
      ey[ny - 2][c] /= diag[ny - 2][c];
      for (int r = ny - 3; r >= 1; r--) {
        ex[r][c] = (ex[r][c] + link[r][c] * ex[r + 1][c]) / diag[r][c];
        ey[r][c] = (ey[r][c] + link[r][c] * ey[r + 1][c]) / diag[r][c];
      }
    }

    for (int r = 1; r < ny - 1; r++)
      for (int c = 1; c < nx - 1; c++) {
        x[r][c] += 0.8 * ex[r][c];
        y[r][c] += 0.8 * ey[r][c];
      }
  }
}
#else
static void run_case(void) {
  int passes = SIZE(3, 5, 5), ny = SIZE(13, 111, 1101), nx = SIZE(17, 135, 1303), cells = ny * nx;
  double *x = array_f64(cells), *y = array_f64(cells), *worst = array_f64(passes);
  void *ex = array_f64(cells), *ey = array_f64(cells);
  void *link = array_f64(cells), *diag = array_f64(cells);
  for (int i = 0; i < cells; i++) {
    x[i] = i % nx + 0.3 * x[i];
    y[i] = i / nx + 0.3 * y[i];
  }
  TIMED(relax_mesh(passes, ny, nx, (void *)x, (void *)y, ex, ey, link, diag, worst));
}
#endif
