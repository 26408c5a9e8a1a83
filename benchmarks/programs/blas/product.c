// C += A * B on square matrices of size EXTENT: through OpenBLAS, or as loops whose order is
// given by defining OUTER, MIDDLE and INNER as i, j and k.
#include "case.h"

void multiply(int n, const double *a, const double *b, double *c);

#ifndef KERNEL
static void run_case(void) {
  int n = EXTENT;
  double *a = array_f64(n * n), *b = array_f64(n * n), *c = array_f64(n * n);
  TIMED(multiply(n, a, b, c));
}
#elif defined(OPENBLAS)
#include <cblas.h>

void multiply(int n, const double *a, const double *b, double *c) {
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1.0, a, n, b, n, 1.0, c, n);
}
#else
void multiply(int n, const double *a, const double *b, double *c) {
  for (int OUTER = 0; OUTER < n; OUTER++)
    for (int MIDDLE = 0; MIDDLE < n; MIDDLE++)
      for (int INNER = 0; INNER < n; INNER++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
#endif
