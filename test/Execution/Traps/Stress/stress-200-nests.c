// Two hundred nests in one function punish any per-nest rebuild of whole-function analyses, all-pairs fusion search or unbounded versioning.
#include "../trap.h"

#define COLUMNS(x, y, s) \
  for (int j = 1; j < n; j++) for (int i = 0; i < n - 1; i++) x[i * n + j] += (2 * (s) + 1) * y[(i + 1) * n + j - 1];
#define ROWS(x, y, s) \
  for (int i = 1; i < n; i++) for (int j = 0; j < n - 1; j++) x[i * n + j] ^= y[(i - 1) * n + j + 1] + (s);
#define N4(s) COLUMNS(a, b, s) ROWS(b, c, s + 1) COLUMNS(c, c, s + 2) ROWS(c, a, s + 3)
#define N20(s) N4(s) N4(s + 4) N4(s + 8) N4(s + 12) N4(s + 16)
#define N100(s) N20(s) N20(s + 20) N20(s + 40) N20(s + 60) N20(s + 80)

KERNEL void pipeline(int n, unsigned *a, unsigned *b, unsigned *c) { N100(0) N100(100) }

int main(void) {
  int n = opaque(301), s = n * n;
  unsigned *m = new_u(3 * s, 1);
  pipeline(n, m, m + s, m + 2 * s);
  show_u("apart", m, 3 * s);
  pipeline(n, hide(m), hide(m), hide(m + s / 2));
  show_u("overlapping", m, 3 * s);
}
