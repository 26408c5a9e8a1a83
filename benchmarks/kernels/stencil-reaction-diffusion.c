// PDEs: two coupled Gray-Scott fields, advanced by a helper that the time loop calls twice.
#include "case.h"

void simulate(int pairs, int n, float *u, float *v, float *u2, float *v2);

#ifdef KERNEL
static void step(int n, const float *u, const float *v, float *u2, float *v2) {
  for (int y = 1; y < n - 1; y++)
    for (int x = 1; x < n - 1; x++) {
      int c = y * n + x;
      float reaction = u[c] * v[c] * v[c];
      u2[c] = u[c] + 0.16f * (u[c - 1] + u[c + 1] + u[c - n] + u[c + n] - 4 * u[c]) - reaction +
              0.035f * (1 - u[c]);
      v2[c] = v[c] + 0.08f * (v[c - 1] + v[c + 1] + v[c - n] + v[c + n] - 4 * v[c]) + reaction -
              0.095f * v[c];
    }
}

void simulate(int pairs, int n, float *u, float *v, float *u2, float *v2) {
  for (int t = 0; t < pairs; t++) {
    step(n, u, v, u2, v2);
    step(n, u2, v2, u, v);
  }
}
#else
static void run_case(void) {
  int pairs = SIZE(2, 15, 20), n = SIZE(16, 192, 2048);
  float *u = array_f32(n * n), *v = array_f32(n * n), *u2 = array_f32(n * n),
        *v2 = array_f32(n * n);
  for (int i = 0; i < n * n; i++)
    v[i] *= 0.3f;
  TIMED(simulate(pairs, n, u, v, u2, v2));
}
#endif
