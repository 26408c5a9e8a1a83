// Matrix product on vectors of vectors, with every bound read from size().
#include "case.h"

#include <cstddef>
#include <vector>

using Rows = std::vector<std::vector<double>>;

void multiply(const Rows &a, const Rows &b, Rows &c);

#ifdef KERNEL
void multiply(const Rows &a, const Rows &b, Rows &c) {
  for (std::size_t i = 0; i < a.size(); ++i)
    for (std::size_t j = 0; j < b[0].size(); ++j)
      for (std::size_t k = 0; k < b.size(); ++k)
        c[i][j] += a[i][k] * b[k][j];
}
#else
static void randomize(Rows &matrix, int rows, int cols) {
  matrix.assign(rows, std::vector<double>(cols));
  for (auto &row : matrix) {
    for (double &value : row)
      value = random_unit();
    track(row.data(), cols * sizeof(double));
  }
}

static void run_case(void) {
  int m = SIZE(11, 143, 591), depth = SIZE(15, 157, 633), n = SIZE(19, 161, 675);
  Rows a, b, c;
  randomize(a, m, depth);
  randomize(b, depth, n);
  randomize(c, m, n);
  TIMED(multiply(a, b, c));
}
#endif
