// Control flow that is modelled only for the usual values of the parameters.
#include "hazard.h"

// The test for the padding is affine only if the step is 1.
KERNEL void padded(int n, int taps, int step, int pad, const unsigned *x, const unsigned *w,
                   unsigned *y) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < n; i++)
    for (int k = 0; k < taps; k++) {
      int at = i * step + k - pad;
      if (at >= 0 && at < n) y[i] += w[k] * x[at];
    }
}

// Both inner loops are skipped together, so LLVM gives loop i an exit test on each path.
KERNEL void descend(int epochs, int n, int d, const double *x, const double *y, double *w,
                    double *g) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int t = 0; t < epochs; t++) {
    for (int j = 0; j < d; j++) g[j] = 0;
    for (int i = 0; i < n; i++) {
      double z = 0;
      for (int j = 0; j < d; j++) z += w[j] * x[i * d + j];
      double error = 1 / (1 + __builtin_exp(-z)) - y[i];
      for (int j = 0; j < d; j++) g[j] += error * x[i * d + j];
    }
    for (int j = 0; j < d; j++) w[j] -= 0.01 * g[j] / n;
  }
}

int main(void) {
  long n = opaque(40);
  unsigned *x = new_u(n, 1), *y = new_u(n, 2), *w = new_u(5, 3);
  for (int step = 0; step < 3; step++) {
    NEW_PATH(step == 1, padded(n, 5, step, 2, x, w, y));
    show_u("padded", y, n);
  }
  double *rows = new_d(n * n, 4), *labels = new_d(n, 5), *weights = new_d(n, 6), *g = new_d(n, 7);
  for (int d = 0; d < n; d += 13) {
    NEW_PATH(d > 0, descend(3, n, d, rows, labels, weights, g));
    show_d("descend", weights, n);
  }
}
