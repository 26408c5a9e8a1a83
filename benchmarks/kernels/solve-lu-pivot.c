// LU factorization with partial pivoting on a flat column-major matrix.
#include "case.h"

#include <math.h>

void factor(int m, int n, double *a, int lda, int *pivots);

#ifdef KERNEL
#define A(i, j) a[(i) + (j) * lda]

void factor(int m, int n, double *a, int lda, int *pivots) {
  for (int k = 0; k < m && k < n; k++) {
    int p = k;
    for (int i = k + 1; i < m; i++)
      if (fabs(A(i, k)) > fabs(A(p, k)))
        p = i;
    pivots[k] = p;
    if (A(p, k) == 0.0)
      continue;
    if (p != k)
      for (int j = 0; j < n; j++) {
        double kept = A(k, j);
        A(k, j) = A(p, j);
        A(p, j) = kept;
      }
    for (int i = k + 1; i < m; i++)
      A(i, k) /= A(k, k);
    for (int i = k + 1; i < m; i++)
      for (int j = k + 1; j < n; j++)
        A(i, j) -= A(i, k) * A(k, j);
  }
}
#else
static void run_case(void) {
  int n = SIZE(15, 271, 901), m = n + 4, lda = m + 2;
  double *a = array_f64(lda * n);
  int *pivots = array_i32(n);
  TIMED(factor(m, n, a, lda, pivots));
}
#endif
