// Flat pointers with int subscripts.
#include "product.h"

void multiply(int m, int k, int n, const double *a, const double *b, double *c);

#ifdef KERNEL
void multiply(int m, int k, int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int p = 0; p < k; p++)
        c[i * n + j] += a[i * k + p] * b[p * n + j];
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(multiply(M, K, N, a, b, c));
}
#endif
