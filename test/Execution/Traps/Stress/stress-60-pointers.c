// Sixty pointer arguments need over a thousand pairwise alias checks, and dropping any to save time misses the one pair that overlaps.
#include "../trap.h"

#define TEN(F, t) F(t##0) F(t##1) F(t##2) F(t##3) F(t##4) F(t##5) F(t##6) F(t##7) F(t##8) F(t##9)
#define THIRTY(F) TEN(F, 1) TEN(F, 2) TEN(F, 3)
#define PARAMS(k) , double *out##k, const double *in##k
#define UPDATE(k) out##k[i * n + j] = 0.6 * out##k[i * n + j] + 0.3 * in##k[i * n + j];
#define ARGS(k) , p[2 * (k - 10)], p[2 * (k - 10) + 1]

KERNEL void many(int n THIRTY(PARAMS)) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) { THIRTY(UPDATE) }
}

int main(void) {
  int n = opaque(203), s = n * n + n, pair[][2] = {{-1, -1}, {0, 59}, {58, 57}, {30, 2}, {56, 58}};
  double *m = new_d(60 * s, 1), *p[60];
  for (int c = 0; c < COUNT(pair); c++) {
    for (int k = 0; k < 60; k++) p[k] = hide(m + k * s);
    if (c) p[pair[c][1]] = p[pair[c][0]] + n - 1;
    many(n THIRTY(ARGS));
    show_d("many", m, 60 * s);
  }
}
