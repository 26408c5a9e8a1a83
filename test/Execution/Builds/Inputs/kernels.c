// Between them: copies on the heap, a register tile with masks, a skewed tile and a row table.
void product(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

void wavefront(int n, double *a) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) a[i * n + j] = a[(i - 1) * n + j] > a[i * n + j - 1] ? a[i * n + j] + 1 : a[i * n + j - 1] - 2;
}

void columns(int n, double **rows) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++) rows[i][j] += rows[i - 1][j];
}
