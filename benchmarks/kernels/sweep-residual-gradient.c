// Least-squares gradient: the residual of each row, the loss, then a sum down each column.
#include "case.h"

#include <stddef.h>

void gradient(size_t rows, size_t cols, const float *x, const float *y, const float *weights,
              float *residual, float *loss, float *slope);

#ifdef KERNEL
void gradient(size_t rows, size_t cols, const float *x, const float *y, const float *weights,
              float *residual, float *loss, float *slope) {
  for (size_t r = 0; r < rows; r++) {
    residual[r] = -y[r];
    for (size_t c = 0; c < cols; c++)
      residual[r] += x[r * cols + c] * weights[c];
  }
  *loss = 0;
  for (size_t r = 0; r < rows; r++)
    *loss += residual[r] * residual[r];
  for (size_t c = 0; c < cols; c++) {
    slope[c] = 0;
    for (size_t r = 0; r < rows; r++)
      slope[c] += x[r * cols + c] * residual[r];
  }
}
#else
static void run_case(void) {
  size_t rows = SIZE(19, 401, 9001), cols = SIZE(13, 307, 2003);
  float *x = array_f32(rows * cols), *y = array_f32(rows), *weights = array_f32(cols);
  float *residual = array_f32(rows), *loss = array_f32(1), *slope = array_f32(cols);
  TIMED(gradient(rows, cols, x, y, weights, residual, loss, slope));
}
#endif
