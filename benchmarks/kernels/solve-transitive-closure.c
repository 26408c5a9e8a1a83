// Warshall's transitive closure, in place on a matrix of bytes.
#include "case.h"

#include <stddef.h>

void close_over(size_t n, unsigned char reach[n][n]);

#ifdef KERNEL
void close_over(size_t n, unsigned char reach[n][n]) {
  for (size_t k = 0; k != n; ++k)
    for (size_t i = 0; i != n; ++i)
      for (size_t j = 0; j != n; ++j)
        reach[i][j] |= reach[i][k] & reach[k][j];
}
#else
static void run_case(void) {
  size_t n = SIZE(19, 251, 701);
  uint8_t *reach = array_u8(n * n);
  for (size_t i = 0; i < n * n; i++)
    reach[i] = random_u32() % n == 0;
  TIMED(close_over(n, (void *)reach));
}
#endif
