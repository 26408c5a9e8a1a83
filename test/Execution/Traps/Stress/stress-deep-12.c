// A 12-deep nest has 479 million loop orders and 531441 direction vectors, so the search must be bounded and still respect the dependence.
#include "../trap.h"

#define LOOP(v, d) for (long v = 0; v < n[d]; v++)
#define NEST LOOP(a, 0) LOOP(b, 1) LOOP(c, 2) LOOP(d, 3) LOOP(e, 4) LOOP(f, 5) LOOP(g, 6) LOOP(h, 7) LOOP(i, 8) LOOP(j, 9) LOOP(k, 10) LOOP(l, 11)
#define AT(a, b, c, d, e, f, g, h, i, j, k, l) \
  (((((((((((a * w + b) * w + c) * w + d) * w + e) * w + f) * w + g) * w + h) * w + i) * w + j) * w + k) * w + l)

KERNEL void reverse_axes(const long *restrict n, long w, unsigned *out, const unsigned *in) {
  NEST out[AT(l, k, j, i, h, g, f, e, d, c, b, a)] += 3 * in[AT(a, b, c, d, e, f, g, h, i, j, k, l)];
}

KERNEL void fold(const long *restrict n, unsigned *out, const unsigned *in) {
  NEST out[a + 2 * c + 3 * e + 5 * g + 7 * i + 11 * k] = 5 * out[b + 2 * d + 3 * f + 5 * h + 7 * j + 11 * l] + in[a + d + 9 * l];
}

int main(void) {
  long n[12], size = 531441;
  for (int d = 0; d < 12; d++) n[d] = opaque(3);
  unsigned *out = new_u(size, 1), *in = new_u(size, 2);
  reverse_axes(n, opaque(3), out, in);
  show_u("apart", out, size);
  reverse_axes(n, opaque(3), out, hide(out));
  show_u("in place", out, size);
  reverse_axes(n, opaque(2), out, in);
  show_u("short rows", out, size);
  fold(n, out, in);
  show_u("fold", out, size);
}
