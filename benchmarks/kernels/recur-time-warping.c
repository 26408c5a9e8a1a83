// Signal processing: the dynamic time warping table of two series.
#include "case.h"

#include <math.h>
#include <stddef.h>

void warp(size_t n, size_t m, const float *a, const float *b, float cost[n][m]);

#ifdef KERNEL
static inline float smaller(float a, float b) { return b < a ? b : a; }

void warp(size_t n, size_t m, const float *a, const float *b, float cost[n][m]) {
  for (size_t i = 1; i < n; i++)
    for (size_t j = 1; j < m; j++)
      cost[i][j] =
          fabsf(a[i] - b[j]) + smaller(smaller(cost[i - 1][j], cost[i - 1][j - 1]), cost[i][j - 1]);
}
#else
static void run_case(void) {
  size_t n = SIZE(17, 331, 4507), m = SIZE(21, 409, 5003);
  float *a = array_f32(n), *b = array_f32(m);
  void *cost = array_f32(n * m);
  TIMED(warp(n, m, a, b, cost));
}
#endif
