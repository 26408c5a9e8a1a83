// Prints the cycles per iteration of the function LOOP. With no cycle counter to read, a cycle is
// the time of one addition in a chain of them.
#include "loops.h"
#include <stdio.h>
#include <time.h>

enum { Calls = 50, Trials = 200 };

Loop LOOP;

static void add_chain(long n, struct Data *restrict d) {
  long sum = d->result;
  for (long i = 0; i < n; i++) {
#pragma unroll
    for (int step = 0; step < 8; step++) {
      sum += n;
      __asm__ volatile("" : "+r"(sum), "+r"(n));
    }
  }
}

static double seconds(Loop *loop, struct Data *d) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int call = 0; call < Calls; call++) {
    // The fence keeps one call's chain from overlapping the next one's.
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    loop(Length, d);
  }
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
}

int main(void) {
  static struct Data d;
  for (int i = 0; i < Length; i++) {
    d.x[i] = 1 + i % 7 / 3.0;
    d.y[i] = 1 + i % 5 / 7.0;
    d.links[i] = (i * 21 + 7) % Length;
    d.bytes[i] = (unsigned char)i;
  }
  double loop = 1, chain = 1;
  for (int trial = 0; trial < Trials; trial++) {
    loop = __builtin_fmin(loop, seconds(LOOP, &d));
    chain = __builtin_fmin(chain, seconds(add_chain, &d));
  }
  printf("%f\n", 8 * loop / chain);
}
