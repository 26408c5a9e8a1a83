// One kernel for each way in which threads share a nest.
#include <math.h>

void product(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

void triangle(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      c[i][j] = a[i][j] / b[i][j];
}

void wavefront(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      c[i][j] = 0.5 * (c[i - 1][j] + c[i][j - 1]) + a[i][j];
}

void time_steps(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int t = 0; t < n; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        b[i][j] = 0.25 * (c[i - 1][j] + c[i + 1][j] + c[i][j - 1] + c[i][j + 1]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        c[i][j] = b[i][j];
  }
}

// The first thread alone finds each pivot.
void eliminate(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int k = 0; k < n; k++) {
    double pivot = 1;
    for (int j = 0; j < n; j++)
      pivot += fabs(c[k][j]);
    for (int i = k + 1; i < n; i++)
      for (int j = 0; j < n; j++)
        c[i][j] -= c[k][j] / pivot;
  }
}

// The first row of b is scratch, and ends with the last iteration's values.
void scratch(int n, double a[n][n], double b[n][n], double c[n][n]) {
  double *row = b[0];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      row[j] = a[i][j] / 3;
    for (int j = 0; j < n; j++)
      c[i][j] = row[j] + row[n - 1 - j];
  }
}

void count(int n, double a[n][n], double b[n][n], double c[n][n]) {
  long above = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      above += a[i][j] > b[i][j];
  c[0][0] = above;
}

// Only zeros of both signs compete, so the result shows which came first.
void largest(int n, double a[n][n], double b[n][n], double c[n][n]) {
  double best = -1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double zero = (a[i][j] - b[i][j]) * 0.0;
      if (zero > best)
        best = zero;
    }
  c[0][0] = best;
}

// Only the last row, which is not the caller's, sets errno.
void roots(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[i][j] = fmax(sqrt(a[i][j] + (n - 2 - i)), 0);
}

// Each thread keeps its columns, and its part of the maximum, through all the rows.
__attribute__((annotate("weft: parallelize<loop=L1;around=L0>"))) void
columns(int n, double a[n][n], double b[n][n], double c[n][n]) {
  double size = 0;
  for (int i = 1; i < n; i++) {
    for (int j = 0; j < n; j++) {
      c[i][j] += b[i - 1][j];
      double own = fabs(c[i][j]) + fabs(a[i][j]);
      size = own > size ? own : size;
    }
    for (int k = 0; k < i; k++)
      b[i][k] = 0.5 * c[i][k];
  }
  a[0][0] = size;
}

// The rows of this wavefront start wherever the number of threads puts them.
__attribute__((annotate("weft: tile<loops=L0:L1;sizes=12:8>,unroll-jam<loop=L0;factor=2>,"
                        "parallelize<loop=L0t;wavefront=1>"))) void
uneven_rows(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      c[i][j] = 0.5 * (c[i - 1][j] + c[i][j - 1]) + a[i][j];
}
