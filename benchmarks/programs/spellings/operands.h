// Builds random tracked operands in the containers that several spellings use.
#ifndef OPERANDS_H
#define OPERANDS_H

#include "case.h"

#include <stddef.h>

#ifdef __cplusplus
#include <vector>

using Rows = std::vector<std::vector<double>>;

struct Matrix {
  std::size_t rows, cols;
  std::vector<double> data;

  double &operator()(std::size_t r, std::size_t c) { return data[r * cols + c]; }
  double operator()(std::size_t r, std::size_t c) const { return data[r * cols + c]; }
};
#endif

#ifndef KERNEL
static inline double **random_row_pointers(int rows, int cols) {
  double **table = (double **)malloc(rows * sizeof(double *));
  // Backward, so that the rows do not happen to lie like one flat array.
  for (int r = rows - 1; r >= 0; r--)
    table[r] = array_f64(cols);
  return table;
}

#ifdef __cplusplus
// Moving the vector keeps its storage, and so its tracking.
inline std::vector<double> random_vector(std::size_t count) {
  std::vector<double> values(count);
  for (double &value : values)
    value = random_unit();
  track(values.data(), count * sizeof(double));
  return values;
}

inline Matrix random_matrix(std::size_t rows, std::size_t cols) {
  return {rows, cols, random_vector(rows * cols)};
}

inline Rows random_rows(std::size_t rows, std::size_t cols) {
  Rows table(rows);
  for (std::vector<double> &row : table)
    row = random_vector(cols);
  return table;
}
#endif
#endif
#endif
