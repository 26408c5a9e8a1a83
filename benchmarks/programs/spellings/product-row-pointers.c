// Arrays of pointers to separately allocated rows.
#include "product.h"

void multiply(int m, int k, int n, double **a, double **b, double **c);

#ifdef KERNEL
void multiply(int m, int k, int n, double **a, double **b, double **c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int p = 0; p < k; p++)
        c[i][j] += a[i][p] * b[p][j];
}
#else
static void run_case(void) {
  double **a = random_row_pointers(M, K), **b = random_row_pointers(K, N);
  double **c = random_row_pointers(M, N);
  TIMED(multiply(M, K, N, a, b, c));
}
#endif
