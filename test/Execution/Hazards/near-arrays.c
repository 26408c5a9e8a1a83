// Arrays that interleave or touch, but share no cell, take the new path. One cell more stops them.
#include "hazard.h"

PLAN("interchange") void add_block(long n, long m, long lda, unsigned *a, long ldb, unsigned *b) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) a[i * lda + j] += 3 * b[i * ldb + j] + 1;
}

PLAN("interchange") void in_bands(long n, long m, unsigned *a, const unsigned *b) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i += 2)
    for (long j = 0; j < m; j++) {
      a[i * m + j] += b[(i + 1) * m + j];
      a[(i + 1) * m + j] ^= b[i * m + j];
    }
}

int main(void) {
  long n = opaque(10), size = 1000;
  unsigned *a = new_u(size, 1);
#define RUN(expected, call) NEW_PATH(expected, call), show_u(#call, a, size)
  RUN(1, add_block(n, n, 2 * n, a, 2 * n, a + n));
  RUN(1, add_block(n, n, 2 * n, a + 5 * n, 2 * n, a));
  RUN(0, add_block(n, n, 2 * n, a, 2 * n, a + n - 1));
  RUN(0, add_block(n, n, 2 * n, a, 2 * n, a + n + 1));
  RUN(0, add_block(n, n, 2 * n, a + n - 1, 2 * n, a));
  RUN(0, add_block(n, n, 2 * n, a + n + 1, 2 * n, a));
  RUN(0, add_block(n, n, 2 * n, a, 2 * n + 1, a + n));
  RUN(1, in_bands(n, n, a, a + n * n));
  RUN(0, in_bands(n - 1, n, a, a + n * n - 1));
}
