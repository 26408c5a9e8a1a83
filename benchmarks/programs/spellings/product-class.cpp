// A class with operator().
#include "product.h"

void multiply(const Matrix &a, const Matrix &b, Matrix &c);

#ifdef KERNEL
void multiply(const Matrix &a, const Matrix &b, Matrix &c) {
  for (std::size_t i = 0; i < a.rows; i++)
    for (std::size_t j = 0; j < b.cols; j++)
      for (std::size_t p = 0; p < a.cols; p++)
        c(i, j) += a(i, p) * b(p, j);
}
#else
static void run_case(void) {
  Matrix a = random_matrix(M, K), b = random_matrix(K, N), c = random_matrix(M, N);
  TIMED(multiply(a, b, c));
}
#endif
