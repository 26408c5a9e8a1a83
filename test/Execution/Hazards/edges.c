// Subscripts that are clamped or wrapped at the edges of a grid, and math calls whose order shows.
#include "hazard.h"
#include <errno.h>
#include <math.h>

#define CLAMP(x, n) ((x) < 0 ? 0 : (x) >= (n) ? (n) - 1 : (x))

PLAN("interchange<order=L1:L0>")
void blur(int rows, int columns, int reach, const float *in, float *out) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) {
      float sum = 0;
      for (int k = -reach; k <= reach; k++)
        sum += in[CLAMP(y + k, rows) * columns + CLAMP(x - k, columns)] * (k + 9);
      out[y * columns + x] = sum;
    }
}

PLAN("interchange<order=L1:L0>")
void roll(int rows, int columns, int by, const float *in, float *out) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++)
      out[y * columns + x] =
          in[(y + rows - 1) % rows * columns + x] - in[y * columns + (x + by) % columns];
}

// `log` gives EDOM below zero and ERANGE at zero, so the last to fail decides errno.
PLAN("interchange<order=L1:L0>")
void logarithms(int n, const double *in, double *out) {
  // CHECK: :[[@LINE+1]]:3: remark: did not interchange
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[j * n + i] = log(in[j * n + i]);
}

PLAN("distribute<loop=L0>")
void log_of_sums(int n, const double *in, double *out) {
  // CHECK: :[[@LINE+1]]:3: remark: distributed
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += in[j * n + i];
    out[i] = log(sum) + exp(sum * 1e4);
  }
}

int main(void) {
  int sizes[] = {1, 2, 3, 5, 23};
  for (int r = 0; r < COUNT(sizes); r++)
    for (int c = 0; c < COUNT(sizes); c++) {
      int rows = opaque(sizes[r]), columns = opaque(sizes[c]), cells = rows * columns;
      float *in = fill_f(guarded(cells * sizeof *in, r % 2), cells, 1), *out = new_f(cells, 2);
      for (int reach = 0; reach < 80; reach = 3 * reach + 1) {
        blur(rows, columns, reach, in, out);
        show_f("blur", out, cells);
        roll(rows, columns, reach, in, out);
        show_f("roll", out, cells);
      }
    }
  for (int seed = 0; seed < 8; seed++) {
    int n = opaque(20);
    double *in = new_d(n * n, seed), *out = new_d(n * n, 0);
    in[n * n - 1 - seed] = 0;
    errno = 0;
    logarithms(n, in, out);
    show_int("errno", errno);
    log_of_sums(n, in, out);
    show_int("errno", errno);
    show_d("out", out, n * n);
  }
}
