// The matrix product in its worst loop order: the inner loop walks two columns.
void product(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      for (int i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}
