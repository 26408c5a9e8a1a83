// Unsigned subscripts, which may wrap, and != exits.
#include "product.h"

void multiply(unsigned m, unsigned k, unsigned n, const double *a, const double *b, double *c);

#ifdef KERNEL
void multiply(unsigned m, unsigned k, unsigned n, const double *a, const double *b, double *c) {
  for (unsigned i = 0; i != m; i++)
    for (unsigned j = 0; j != n; j++)
      for (unsigned p = 0; p != k; p++)
        c[i * n + j] += a[i * k + p] * b[p * n + j];
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(multiply(M, K, N, a, b, c));
}
#endif
