// Views of type std::mdspan.
#include "product.h"

#include <mdspan>

using View = std::mdspan<double, std::dextents<std::size_t, 2>>;

void multiply(View a, View b, View c);

#ifdef KERNEL
void multiply(View a, View b, View c) {
  for (std::size_t i = 0; i < c.extent(0); i++)
    for (std::size_t j = 0; j < c.extent(1); j++)
      for (std::size_t p = 0; p < a.extent(1); p++)
        c[i, j] += a[i, p] * b[p, j];
}
#else
static void run_case(void) {
  View a(array_f64(M * K), M, K), b(array_f64(K * N), K, N), c(array_f64(M * N), M, N);
  TIMED(multiply(a, b, c));
}
#endif
