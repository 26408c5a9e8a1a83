// Values with no vector form, or with one that is laid out unlike an array.
#include "hazard.h"

PLAN("vectorize<loop=L0;lanes=4>") void pairs(int n, unsigned *restrict a, unsigned *restrict b) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}whole aggregates
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      unsigned product;
      b[j * n + i] = __builtin_umul_overflow(a[j * n + i], j, &product) + product;
    }
}

PLAN("vectorize<loop=L0;lanes=4>") void flags(int n, double *restrict a, double *restrict b) {
  // CHECK: :[[@LINE+1]]:3: remark: vectorized
  for (int i = 0; i < n; i++) {
    _Bool odd = 0;
    for (int j = 0; j < n; j++) odd = odd != (a[j * n + i] > 0);
    if (odd) b[i] = 1;
  }
}

PLAN("vectorize<loop=L0;lanes=4>") void long_sums(int n, double *restrict a, double *restrict b) {
  // CHECK: :[[@LINE+1]]:3: remark: vectorized
  for (int i = 0; i < n; i++) {
    long double sum = 0;
    for (int j = 0; j < n; j++) sum += a[j * n + i];
    b[i] = sum;
  }
}

int main(void) {
  int n = opaque(39);
  unsigned *x = new_u(n * n, 1), *y = new_u(n * n, 2);
  pairs(n, x, y);
  show_u("pairs", y, n * n);
  double *a = new_d(n * n, 3), *b = new_d(n, 4);
  flags(n, a, b);
  show_d("flags", b, n);
  long_sums(n, a, b);
  show_d("long sums", b, n);
}
