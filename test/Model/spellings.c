// RUN: %weft-cc %s 2>&1 | FileCheck %s
// RUN: %weft-cc -O2 %s 2>&1 | FileCheck %s
#include <complex.h>
#include <math.h>

#define SWAP_LOOPS __attribute__((annotate("weft: interchange<order=L1:L0>")))

// Where i is 0, LLVM skips the inner loop and replaces `i * n` by 0.
SWAP_LOOPS void diagonal(int n, int sides, double lower[n][n], double x[n][sides]) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int r = 0; r < sides; r++)
    for (int i = 0; i < n; i++) {
      double rest = x[i][r];
      for (int k = 0; k < i; k++)
        rest -= lower[i][k] * x[k][r];
      x[i][r] = rest / lower[i][i];
    }
}

SWAP_LOOPS void packed_triangle(int n, const double *lower, double *x) {
  // CHECK: :[[@LINE+1]]:3: remark: did not interchange: the subscript of 'lower' is not a sum
  for (int i = 0; i < n; i++)
    for (int k = 0; k < i; k++)
      x[k] -= lower[i * (i + 1) / 2 + k];
}

SWAP_LOOPS void one_kind_of_error(int n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = sin(a[i][j]) + sqrt(a[i][j]);
}

SWAP_LOOPS void two_precisions(int n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: remark: did not interchange: {{.*}}compile with -fno-math-errno
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = sin(a[i][j]) + expf(a[i][j]);
}

double pure(double) __attribute__((const)), impure(double);

SWAP_LOOPS void pure_call(int n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = pure(a[i][j]);
}

SWAP_LOOPS void impure_call(int n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: remark: did not interchange: the call to 'impure' may touch memory
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = impure(a[i][j]);
}

SWAP_LOOPS void complex_sum(int n, double complex a[n][n], double complex z) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] += z;
}

SWAP_LOOPS void complex_product(int n, double complex a[n][n], double complex z) {
  // CHECK: :[[@LINE+1]]:3: remark: did not interchange: {{.*}}-fcx-limited-range
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] *= z;
}

SWAP_LOOPS void break_on_counter(int n, int taps, const float *x, float *y) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int i = 0; i < n; i++)
    for (int k = 0; k < taps && k <= i; k++)
      y[i] += x[i - k];
}

SWAP_LOOPS void break_on_data(int n, int taps, const float *x, float *y) {
  // CHECK: :[[@LINE+1]]:3: remark: did not interchange: {{.*}}{{left early|trip count}}
  for (int i = 0; i < n; i++)
    for (int k = 0; k < taps && x[k] > 0; k++)
      y[i] += x[k];
}

SWAP_LOOPS void row_pointers(int n, double **rows) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      rows[i][j] *= 2;
}

SWAP_LOOPS void cell_pointers(int n, double ***cells) {
  // CHECK: :[[@LINE+1]]:3: remark: did not interchange: {{.*}}pointer
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      *cells[i][j] *= 2;
}

// LLVM counts j + 1, and passes its old value on as j.
SWAP_LOOPS void margins(unsigned long n, double *a, const double *b) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (unsigned long j = 1; j + 1 < n; j++)
    for (unsigned long i = 1; i + 1 < n; i++)
      a[i * n + j] = b[(i - 1) * n + j] + b[i * n + j + 1];
}

struct Image {
  unsigned long height, width;
  unsigned char *pixels;
};

// Any store might change the sizes, so the second nest gets them from phis of the first.
SWAP_LOOPS void two_passes(struct Image *image) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (unsigned long y = 0; y < image->height; y++)
    for (unsigned long x = 0; x < image->width; x++)
      image->pixels[y * image->width + x] *= 3;
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (unsigned long y = 0; y < image->height; y++)
    for (unsigned long x = 0; x < image->width; x++)
      image->pixels[y * image->width + x] ^= x;
}
