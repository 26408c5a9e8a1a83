// Vectors of vectors.
#include "product.h"

void multiply(const Rows &a, const Rows &b, Rows &c);

#ifdef KERNEL
void multiply(const Rows &a, const Rows &b, Rows &c) {
  for (std::size_t i = 0; i < a.size(); i++)
    for (std::size_t j = 0; j < b[0].size(); j++)
      for (std::size_t p = 0; p < b.size(); p++)
        c[i][j] += a[i][p] * b[p][j];
}
#else
static void run_case(void) {
  Rows a = random_rows(M, K), b = random_rows(K, N), c = random_rows(M, N);
  TIMED(multiply(a, b, c));
}
#endif
