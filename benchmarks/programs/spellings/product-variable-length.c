// Variable-length arrays with size_t subscripts.
#include "product.h"

void multiply(size_t m, size_t k, size_t n, double a[m][k], double b[k][n], double c[m][n]);

#ifdef KERNEL
void multiply(size_t m, size_t k, size_t n, double a[m][k], double b[k][n], double c[m][n]) {
  for (size_t i = 0; i < m; i++)
    for (size_t j = 0; j < n; j++)
      for (size_t p = 0; p < k; p++)
        c[i][j] += a[i][p] * b[p][j];
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(multiply(M, K, N, (void *)a, (void *)b, (void *)c));
}
#endif
