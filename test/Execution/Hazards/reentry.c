// A jump leads back to the second of two loops that would gain from fusion, so they stay apart.
#include "hazard.h"

enum { N = 600 };
double a[N][N], x[N], y[N], z[N];

KERNEL long sweeps(int starts_late, int repeats) {
  long total = 0;
  if (starts_late) goto check;
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) y[i] += a[i][j] * x[j];
again:
  total = 0;
  // CHECK: :[[@LINE+1]]:3: remark:
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) z[j] += a[i][j] * x[i];
    total += (long)x[i];
  }
  printf("%ld\n", total);
check:
  puts("checked");
  if (repeats-- > 0) goto again;
  return total;
}

PLAN("fuse<nest=0:1>") void forced(long n, int starts_late, double *p, double *q, int (*more)(void)) {
  if (starts_late) goto check;
  long i = 0;
  // CHECK: :[[@LINE+1]]:3: remark: did not fuse: a jump leads back to between the loops
  do p[i] += 1; while (++i < n);
again:
  i = 0;
  do q[i] += p[i]; while (++i < n);
check:
  if (more()) goto again;
}

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = i % 5;
    for (int j = 0; j < N; j++) a[i][j] = (i + j) % 7;
  }
  for (int late = 0; late < 2; late++) printf("%ld\n", sweeps(opaque(late), opaque(2)));
  show_d("y", y, N), show_d("z", z, N);
}
