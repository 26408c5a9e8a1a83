// A strided dot product, inlined into two loops.
#include "product.h"

void multiply(int m, int k, int n, const double *a, const double *b, double *c);

#ifdef KERNEL
static double dot(int n, const double *x, const double *y, int stride) {
  double sum = 0;
  for (int p = 0; p < n; p++)
    sum += x[p] * y[p * stride];
  return sum;
}

void multiply(int m, int k, int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      c[i * n + j] = dot(k, a + i * k, b + j, n);
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(multiply(M, K, N, a, b, c));
}
#endif
