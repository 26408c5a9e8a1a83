// Inverse of an upper triangular matrix, each column from the diagonal upward.
#include "case.h"

#include <stddef.h>

void invert_upper(size_t n, const double *u, double *inverse);

#ifdef KERNEL
void invert_upper(size_t n, const double *u, double *inverse) {
  for (size_t col = 0; col < n; col++) {
    inverse[col * n + col] = 1.0 / u[col * n + col];
    for (size_t row = col; row-- > 0;) {
      double sum = 0.0;
      for (size_t p = row + 1; p <= col; p++)
        sum += u[row * n + p] * inverse[p * n + col];
      inverse[row * n + col] = -sum / u[row * n + row];
    }
  }
}
#else
static void run_case(void) {
  size_t n = SIZE(17, 211, 1003);
  double *u = array_f64(n * n), *inverse = array_f64(n * n);
  for (size_t i = 0; i < n; i++)
    u[i * n + i] += n;
  TIMED(invert_upper(n, u, inverse));
}
#endif
