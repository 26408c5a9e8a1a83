// The guard protects a bound that lies beside a table, though no statement reads it.
#include "hazard.h"

KERNEL void gather(long n, const int *p, const int *rows, int *out) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (long j = 0; j < n; j++)
    for (long i = 0; i < p[0]; i++)
      out[j] += rows[p[i + 8] * n + j] + rows[p[2 * i + 8] * n + j] * p[2 * i + 8];
}

int main(void) {
  enum { N = 64, COUNT = 32 };
  static int cells[2 * N + 2 * COUNT + 8], rows[2 * N];
  for (int j = 0; j < 2 * N; j++) rows[j] = -1;
  for (int start = N - 4; start <= N; start += 4) {
    int *p = cells + start;
    for (int i = 0; i < 2 * COUNT; i++) p[i + 8] = 1;
    p[0] = COUNT;
    NEW_PATH(start == N, gather(opaque(N), p, rows, cells));
    show_u("cells", (unsigned *)cells, N);
  }
}
