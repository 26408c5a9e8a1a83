// Stores, calls and jumps that keep searches in their order, at compile time or at run time.
#include "hazard.h"
#include <errno.h>
#include <math.h>

// Each result is where the next search starts.
KERNEL void hand_on(int count, const unsigned *restrict next, unsigned *starts) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (int q = 0; q < count; q++) {
    unsigned at = starts[q], steps = 0;
    for (; next[at] != 0; steps++)
      at = next[at];
    starts[q + 2] = (steps * 37 + q) % 256;
  }
}

// The search reads the element that its own iteration has just written.
KERNEL void write_first(int count, const unsigned *restrict next, unsigned *x,
                        unsigned *restrict found) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (int q = 0; q < count; q++) {
    ((unsigned char *)&x[q])[0] = q * 5;
    unsigned at = x[q] % 256, steps = 0;
    for (; next[at] != 0; steps++)
      at = next[at];
    found[q] = steps;
  }
}

// The results start inside the first link that every search reads.
KERNEL void into_a_link(int count, unsigned first, const unsigned *next, unsigned char *found) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (int q = 0; q < count; q++) {
    unsigned at = first, steps = 0;
    for (; at != 0; steps++)
      at = next[at] >> 24;
    found[q] = steps;
  }
}

// The stores step down, and the searches meet only the later ones of their group.
KERNEL void hand_down(int count, const unsigned *restrict next, unsigned *starts, unsigned *ends) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (int q = count - 1; q >= 0; q--) {
    unsigned at = starts[q / 2] % 256, steps = 0;
    for (; next[at] != 0; steps++)
      at = next[at];
    ends[q] = (steps * 37 + q) % 256;
  }
}

// Finding the record to prefetch takes a load, whose cell the search before rewrites. Until then
// that cell leads far outside the arrays.
KERNEL void three_hops(int count, const unsigned *first, const unsigned *restrict second,
                       const unsigned *restrict third, unsigned *found) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (int q = 0; q < count; q++) {
    unsigned at = q, steps = 0;
    do
      at = third[second[first[at]]], steps++;
    while (at != 0);
    found[q] = steps;
  }
}

// Within one iteration the two pointers differ, but each search reads what the last one wrote.
KERNEL void alternate(int count, unsigned *restrict a, unsigned *restrict b) {
  // CHECK: :[[@LINE+1]]:3: remark: left alone
  for (int q = 0; q < count; q++) {
    unsigned *from = q & 1 ? a : b, *to = q & 1 ? b : a, at = 255, steps = 0;
    for (; at != 0; steps++)
      at = from[at];
    to[255] = (steps * 37 + q) % 255;
  }
}

// From zero, which a lane without a search might hold, this would never end.
KERNEL void hailstones(int count, const unsigned *restrict x, unsigned *found) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches in
  for (int q = 0; q < count; q++) {
    if (x[q] & 16)
      continue;
    unsigned at = x[q] % 8 + 2, steps = 0;
    for (; at != 1; steps++)
      at = at & 1 ? 3 * at + 1 : at / 2;
    found[q] = steps;
  }
}

// The last of the calls decides errno, and searches in a group end in another order.
KERNEL void two_errors(int count, double *x) {
  // CHECK: :[[@LINE+1]]:3: remark: left alone
  for (int i = 0; i < count; i++) {
    double y = x[i] * 1e4;
    do
      y = sqrt(y) - 1 / exp(y);
    while (y > 1.001);
    x[i] = y;
  }
}

// The states of 64 such searches would not fit on the stack.
KERNEL void large_state(int count, const unsigned long *restrict next, unsigned long *found) {
  // CHECK: :[[@LINE+1]]:3: remark: left alone
  for (int q = 0; q < count; q++) {
    unsigned long a = q, b = 1, c = 2, d = 3, e = 4, f = 5, g = 6, h = 7, i = 8, j = 9, k = 10,
                  l = 11, m = 12, n = 13;
    while (next[a % 64] % 4 != 0 && b < 40) {
      a += c, c += d, d += e, e += f, f += g, g += h, h += i;
      i += j, j += k, k += l, l += m, m += n, n += a, b++;
    }
    found[q] = a;
  }
}

KERNEL void tangled(int count, const unsigned *restrict next, unsigned *found) {
  // CHECK: :[[@LINE+1]]:3: remark: left alone
  for (int q = 0; q < count; q++) {
    unsigned at = q % 256;
    while (at > 20) {
      if (next[at] & 1)
        goto odd;
    even:
      at = next[at];
      if (at % 3 == 0)
        continue;
    odd:
      at = next[next[at]] + at / 8;
      if (at % 5 == 1)
        goto even;
    }
    found[q] = at;
  }
}

static unsigned *halving_links(void) {
  unsigned *next = new_u(256, 0);
  for (int i = 0; i < 256; i++)
    next[i] = i / 2;
  return next;
}

KERNEL void clear_stack(void) {
  volatile char below[1 << 14];
  for (int i = 0; i < COUNT(below); i++)
    below[i] = 0;
}

int main(void) {
  enum { N = 200 };
  int count = opaque(N);
  unsigned *next = halving_links(), *x = new_u(N + 2, 1), *found = new_u(N + 2, 2);
  x[0] = 9, x[1] = 130;
  for (int q = 2; q < N; q++)
    x[q] = 0;
  hand_on(count, next, x);
  show_u("starts", x, N + 2);

  write_first(count, next, x, found);
  show_u("written first", found, N);

  unsigned *links = new_u(256 + N, 3);
  for (int i = 0; i < 256; i++)
    links[i] = (i / 2u) << 24;
  into_a_link(count, opaque(255), links, (unsigned char *)&links[255] + 3);
  show_u("links", links, 256 + N);

  unsigned *both = new_u(N, 5);
  hand_down(opaque(65), next, both + 10, both);
  show_u("handed down", both, N);

  unsigned *first = new_u(2 * N, 6), *second = guarded(N * sizeof *second, AT_END);
  unsigned *third = new_u(N, 7);
  for (int i = 0; i < N; i++) {
    first[i] = second[i] = i;
    first[N + i] = 1 << 20;
    third[i] = i < 70 ? 0 : N + i - 1;
  }
  three_hops(count, first, second, third, first + N);
  show_u("hops", first, 2 * N);

  unsigned *one = halving_links();
  alternate(count, one, halving_links());
  show_u("alternate", one, 256);

  unsigned *seeds = new_u(N, 8);
  alarm(10);
  clear_stack();
  hailstones(count, seeds, found);
  alarm(0);
  show_u("hailstones", found, N);

  double *reals = new_d(N, 4);
  errno = 0;
  two_errors(count, reals);
  show_int("errno", errno);
  unsigned long keys[64], ends[N];
  for (int i = 0; i < 64; i++)
    keys[i] = i * i + i / 3;
  large_state(count, keys, ends);
  show_int("last end", ends[N - 1]);
  tangled(count, next, found);
  show_u("tangled", found, N);
}
