// Matrix product through a class with operator(), with power-of-two extents at the large size.
#include "case.h"

#include <cstddef>
#include <vector>

class Matrix {
public:
  Matrix(std::size_t rows, std::size_t cols) : rows_(rows), cols_(cols), data_(rows * cols) {}
  std::size_t rows() const { return rows_; }
  std::size_t cols() const { return cols_; }
  double &operator()(std::size_t r, std::size_t c) { return data_[r * cols_ + c]; }
  double operator()(std::size_t r, std::size_t c) const { return data_[r * cols_ + c]; }
  double *data() { return data_.data(); }

private:
  std::size_t rows_, cols_;
  std::vector<double> data_;
};

void multiply(const Matrix &a, const Matrix &b, Matrix &c);

#ifdef KERNEL
void multiply(const Matrix &a, const Matrix &b, Matrix &c) {
  for (std::size_t i = 0; i < a.rows(); ++i)
    for (std::size_t j = 0; j < b.cols(); ++j) {
      c(i, j) = 0.0;
      for (std::size_t k = 0; k < a.cols(); ++k)
        c(i, j) += a(i, k) * b(k, j);
    }
}
#else
static void randomize(Matrix &matrix) {
  std::size_t count = matrix.rows() * matrix.cols();
  for (std::size_t i = 0; i < count; ++i)
    matrix.data()[i] = random_unit();
  track(matrix.data(), count * sizeof(double));
}

static void run_case(void) {
  std::size_t m = SIZE(13, 147, 256), depth = SIZE(17, 155, 512), n = SIZE(15, 169, 1024);
  Matrix a(m, depth), b(depth, n), c(m, n);
  randomize(a);
  randomize(b);
  randomize(c);
  TIMED(multiply(a, b, c));
}
#endif
