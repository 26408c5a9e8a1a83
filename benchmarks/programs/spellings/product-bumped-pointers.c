// While loops that count down and bump pointers.
#include "product.h"

void multiply(int m, int k, int n, const double *a, const double *b, double *c);

#ifdef KERNEL
void multiply(int m, int k, int n, const double *a, const double *b, double *c) {
  while (m--) {
    const double *column = b;
    while (column != b + n) {
      const double *x = a, *y = column++;
      double sum = *x++ * *y;
      while (x != a + k)
        sum += *x++ * *(y += n);
      *c++ = sum;
    }
    a += k;
  }
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(multiply(M, K, N, a, b, c));
}
#endif
