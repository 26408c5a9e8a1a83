// Loops that wait on a recurrence. Each function has one loop, of n iterations.
#include "loops.h"

void dot_product(long n, struct Data *restrict d) {
  double sum = 0;
  for (long i = 0; i < n; i++)
    sum += d->x[i] * d->y[i];
  d->z[0] = sum;
}

void string_hash(long n, struct Data *restrict d) {
  unsigned hash = 2166136261u;
  for (long i = 0; i < n; i++)
    hash = (hash ^ d->bytes[i]) * 16777619u;
  d->result = hash;
}

void follow_links(long n, struct Data *restrict d) {
  unsigned at = 0;
  for (long i = 0; i < n; i++)
    at = d->links[at];
  d->result = at;
}

void continued_fraction(long n, struct Data *restrict d) {
  double value = 1;
  for (long i = 0; i < n; i++)
    value = d->x[i] + d->y[i] / value;
  d->z[0] = value;
}

void shift_register(long n, struct Data *restrict d) {
  unsigned state = d->result | 1;
  for (long i = 0; i < n; i++) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  }
  d->result = state;
}

// The value goes through memory, and three iterations overlap.
void lagged_filter(long n, struct Data *restrict d) {
  for (long i = 0; i < n; i++)
    d->z[i + 3] = d->z[i] * 0.5 + d->x[i];
}
