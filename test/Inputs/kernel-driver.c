// Runs every kernel at sizes 0, 1 and either side of each tile edge, and on arrays that overlap.
// Prints a line for each: its name, a hash of its results, and how often new loops ran.
#include "kernel.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern struct Entry __start_kernels[], __stop_kernels[];
int64_t weft_runs;

static uint64_t run(const struct Entry *kernel, long n, long m, long l, int overlaps) {
  long s = (n > m && n > l ? n : m > l ? m : l) + 3, cells = 3 * s * s + s;
  double *data = malloc(cells * sizeof *data);
  int *pick = malloc(s * sizeof *pick);
  uint64_t state = 1, hash = 0;
  // Every sum rounds, and picks repeat.
  for (long i = 0; i < cells; i++)
    data[i] = (double)(int64_t)(state = state * 6364136223846793005u + 1) * 0x1p-67;
  for (long i = 0; i < s; i++)
    pick[i] = i * i % s;
  long gap = overlaps ? s + 1 : s * s;
  kernel->run(n, m, l, s, (void *)data, (void *)(data + gap), (void *)(data + 2 * gap),
              data + 3 * gap, pick);
  for (long i = 0; i < cells; i++) {
    uint64_t bits = 0;
    if (data[i] == data[i])
      memcpy(&bits, &data[i], sizeof bits);
    hash = (hash ^ bits ^ hash >> 32) * 0x9e3779b97f4a7c15u;
  }
  free(data);
  free(pick);
  return hash;
}

int main(void) {
  static const long small[] = {0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33};
  static const long large[] = {63, 64, 65, 127, 128, 129};
  enum { SMALL = sizeof small / sizeof *small, LARGE = sizeof large / sizeof *large };
  for (const struct Entry *kernel = __start_kernels; kernel < __stop_kernels; kernel++) {
    uint64_t hash = 0;
    weft_runs = 0;
    for (int i = 0; i < SMALL; i++)
      for (int j = 0; j < SMALL; j++)
        hash = hash * 31 + run(kernel, small[i], small[j], small[(i + 2 * j) % SMALL], 0);
    for (int i = 0; i < LARGE; i++)
      hash = hash * 31 + run(kernel, large[i], large[(i + 1) % LARGE], large[(i + 5) % LARGE], 0);
    if (kernel->may_overlap)
      hash = hash * 31 + run(kernel, 17, 18, 19, 1);
    printf("%s %016llx %lld\n", kernel->name, (unsigned long long)hash, (long long)weft_runs);
  }
}
