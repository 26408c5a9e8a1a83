// Loops inside the user's own parallel loop are still optimized for one core.
// RUN: %weft-cc -fopenmp %s 2>&1 | FileCheck %s

void products(int count, int n, double a[][n][n], double b[][n][n], double c[][n][n]) {
#pragma omp parallel for
  for (int p = 0; p < count; p++)
    // CHECK: remark: {{.*}}vectorized j
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++)
          c[p][i][j] += a[p][i][k] * b[p][k][j];
}
