// Multiplies two matrices of the size given, and prints a hash of every bit of the result.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

void product(int n, double a[n][n], double b[n][n], double c[n][n]);

static void *matrix(int n, int seed) {
  double *cells = malloc(sizeof(double) * n * n);
  for (int i = 0; i < n * n; i++)
    cells[i] = 1.0 / (1 + (i + seed) % 97);
  return cells;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 256;
  void *a = matrix(n, 1), *b = matrix(n, 2), *c = matrix(n, 3);
  product(n, a, b, c);
  uint64_t hash = 0;
  for (size_t i = 0; i < sizeof(double) * n * n; i++)
    hash = hash * 1099511628211u + ((unsigned char *)c)[i];
  printf("%016llx\n", (unsigned long long)hash);
  return 0;
}
