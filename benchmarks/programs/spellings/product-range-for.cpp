// Nested std::array, with range-for and iterators.
#include "product.h"

#include <array>

template <int R, int C> using Table = std::array<std::array<double, C>, R>;

void multiply(const Table<M, K> &a, const Table<K, N> &b, Table<M, N> &c);

#ifdef KERNEL
void multiply(const Table<M, K> &a, const Table<K, N> &b, Table<M, N> &c) {
  auto out = c.begin();
  for (const auto &row : a) {
    auto other = b.begin();
    for (double factor : row) {
      auto term = other++->begin();
      for (double &sum : *out)
        sum += factor * *term++;
    }
    ++out;
  }
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(multiply(*(Table<M, K> *)a, *(Table<K, N> *)b, *(Table<M, N> *)c));
}
#endif
