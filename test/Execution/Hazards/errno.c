// A nest that looks at errno between its math calls must see each call's effect.
#include "hazard.h"
#include <errno.h>
#include <math.h>

PLAN("interchange")
void count_failures(int n, const double *restrict a, double *restrict b, unsigned *restrict seen) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      b[j * n + i] = sqrt(a[j * n + i]);
      seen[j * n + i] = errno;
    }
}

// The logarithm is the same throughout the inner loop, but it is the last call to fail.
PLAN("scalar-replace") void last_failure(int n, const double *restrict a, double *restrict b) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}kept
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[i * n + j] = 1 / exp(1000 + a[j]) + (log(a[i] - 1) > 0);
}

int main(void) {
  int n = opaque(20);
  double *a = block(n * n * sizeof *a), *b = new_d(n * n, 1);
  unsigned *seen = new_u(n * n, 2);
  a[5 * n + 7] = -1;
  errno = 0;
  count_failures(n, a, b, seen);
  show_u("seen", seen, n * n);
  last_failure(n, a, b);
  show_int("last failure", errno);
}
