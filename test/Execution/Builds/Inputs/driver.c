#include "trap.h"
#include <errno.h>

void product(int n, double *c, const double *a, const double *b);
void wavefront(int n, double *a);
void columns(int n, double **rows);
uint64_t weft_runs;

// With -Wl,--wrap=malloc, the kernels get no memory. The driver itself uses calloc.
void *__wrap_malloc(size_t bytes) {
  fprintf(stderr, "refused an allocation\n");
  errno = ENOMEM;
  return NULL;
}

// Small whole numbers add up exactly in any order, so even -ffast-math must print the same.
static double *whole_numbers(int count, int seed) {
  double *values = new_d(count, seed);
  for (int i = 0; i < count; i++) values[i] = (int)(values[i] * 100) + 7;
  return values;
}

int main(void) {
  int n = 131;
  double *a = whole_numbers(n * n, 1), *b = whole_numbers(n * n, 2), *c = whole_numbers(n * n, 3);
  double **rows = block(n * sizeof *rows);
  for (int i = 0; i < n; i++) rows[i] = b + (n - 1 - i) * n;
  errno = EPIPE;
  product(n, c, a, b);
  wavefront(n, a);
  columns(n, rows);
  show_int("errno", errno);
  show_d("product", c, n * n);
  show_d("wavefront", a, n * n);
  show_d("columns", b, n * n);
  fprintf(stderr, "new paths: %d\n", (int)weft_runs);
}
