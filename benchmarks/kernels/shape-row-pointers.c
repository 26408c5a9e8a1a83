// Matrix product on arrays of pointers to separately allocated rows.
#include "case.h"

void multiply(int m, int depth, int n, double **a, double **b, double **c);

#ifdef KERNEL
void multiply(int m, int depth, int n, double **a, double **b, double **c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0.0;
      for (int k = 0; k < depth; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}
#else
static double **new_matrix(int rows, int cols) {
  double **matrix = malloc(rows * sizeof *matrix);
  for (int i = 0; i < rows; i++)
    matrix[i] = array_f64(cols);
  return matrix;
}

static void run_case(void) {
  int m = SIZE(13, 151, 601), depth = SIZE(11, 139, 643), n = SIZE(17, 165, 685);
  double **a = new_matrix(m, depth), **b = new_matrix(depth, n), **c = new_matrix(m, n);
  TIMED(multiply(m, depth, n, a, b, c));
}
#endif
