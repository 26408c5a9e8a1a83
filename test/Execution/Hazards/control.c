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

// Counted from x, the window is the loop of a filter, and x can be the lanes.
KERNEL void window(int n, int r, const double *in, double *out) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized x
  for (int x = 0; x < n; x++) {
    double sum = 0;
    for (int q = x - r > 0 ? x - r : 0; q <= (x + r < n - 1 ? x + r : n - 1); q++) sum += in[q];
    out[x] = sum;
  }
}

// The pointer to the first row is read early, and the call may replace it in the table.
PLAN("interchange") void accumulate(long n, unsigned **rows, void (*between)(unsigned **)) {
  unsigned *above = rows[0];
  between(rows);
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 1; i < n; i++) {
    unsigned *row = rows[i];
    for (long j = 0; j < n; j++) row[j] += 3 * above[j];
    above = row;
  }
}

static void keep_row(unsigned **rows) {}
static void replace_row(unsigned **rows) { rows[0] = new_u(40, 9); }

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
  for (int r = -1; r < n + 9; r += 4) {
    window(n, r, labels, g);
    show_d("window", g, n);
  }
  unsigned *table[40], *cells = new_u(n * n, 8);
  for (int i = 0; i < n; i++) table[i] = cells + i * n;
  NEW_PATH(1, accumulate(n, table, hide(keep_row)));
  NEW_PATH(0, accumulate(n, table, hide(replace_row)));
  show_u("accumulate", cells, n * n);
}
