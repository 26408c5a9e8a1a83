// Global arrays whose sizes are compile-time constants.
#include "product.h"

extern double a[M][K], b[K][N], c[M][N];

void multiply(void);

#ifdef KERNEL
double a[M][K], b[K][N], c[M][N];

void multiply(void) {
  for (int i = 0; i < M; i++)
    for (int j = 0; j < N; j++)
      for (int p = 0; p < K; p++)
        c[i][j] += a[i][p] * b[p][j];
}
#else
static void run_case(void) {
  memcpy(a, array_f64(M * K), sizeof a);
  memcpy(b, array_f64(K * N), sizeof b);
  track(c, sizeof c);
  TIMED(multiply());
}
#endif
