// Driver for the Fortran kernel beside it.
#include "product.h"

void multiply(int m, int k, int n, const double *a, const double *b, double *c);

static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(multiply(M, K, N, a, b, c));
}
