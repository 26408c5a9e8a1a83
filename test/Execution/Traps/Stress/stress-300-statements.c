// One body of 300 statements on three arrays gives hundreds of thousands of access pairs to test.
#include "../trap.h"

#define S(x, y, s) x[(i + (s) % 5) * n + j + (s) % 7] += (2 * (s) + 1) * y[(i + (s) % 3) * n + j + (s) % 11];
#define S3(s) S(a, b, s) S(b, c, s + 1) S(c, a, s + 2)
#define S15(s) S3(s) S3(s + 3) S3(s + 6) S3(s + 9) S3(s + 12)
#define S75(s) S15(s) S15(s + 15) S15(s + 30) S15(s + 45) S15(s + 60)

KERNEL void body(long n, unsigned *a, unsigned *b, unsigned *c) {
  for (long j = 0; j < n - 11; j++)
    for (long i = 0; i < n - 5; i++) { S75(0) S75(75) S75(150) S75(225) }
}

int main(void) {
  long n = opaque(301), s = n * n;
  unsigned *m = new_u(3 * s, 1);
  body(n, m, m + s, m + 2 * s);
  show_u("apart", m, 3 * s);
  body(n, hide(m), hide(m + s / 2), hide(m + s));
  show_u("overlapping", m, 3 * s);
}
