// Each forced plan is wrong, or right only with care, because of one legality check.
#include "hazard.h"

enum { W = 64 };
typedef double Grid[W][W];
#define GRIDS int n, Grid a, Grid b
#define INSIDE for (int i = 2; i < n; i++) for (int j = 2; j < n; j++)

// CHECK: :[[@LINE+1]]:{{.*}} did not interchange
PLAN("interchange") void backward(GRIDS) { INSIDE a[i][j] += a[i - 1][j + 1]; }

// CHECK: :[[@LINE+1]]:{{.*}} did not interchange
PLAN("interchange") void real_sum(GRIDS) { INSIDE a[0][i + j] += b[i][j]; }

// CHECK: :[[@LINE+1]]:{{.*}} did not vectorize
PLAN("vectorize<loop=L1;lanes=4>") void lanes(GRIDS) { INSIDE a[i][j] += a[i][j - 2]; }

PLAN("vectorize<loop=L1;lanes=4>") void later_statement(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} did not vectorize
  INSIDE a[i][j] += b[i][j - 2], b[i][j] *= 3;
}

PLAN("vectorize<loop=L1;lanes=4>") void later_read(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} did not vectorize
  INSIDE a[i][j] = i + j, b[i][j] = a[i][j + 1];
}

// Exchanging the loops would first move the outer statement into a loop of its own.
PLAN("interchange<order=L1:L0>") void imperfect(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} did not interchange
  for (int i = 1; i < n; i++) {
    b[0][i] = a[i - 1][3];
    for (int j = 0; j < n; j++) a[i][j] += b[0][i];
  }
}

PLAN("distribute<loop=L1>") void cycle(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} did not distribute
  INSIDE a[i][j] += b[i][j - 2], b[i][j] = a[i][j] * 3;
}

PLAN("fuse<loops=L0:L1;shift=0>") void reads_ahead(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} did not fuse
  for (int i = 0; i < n; i++) a[0][i] += 1;
  for (int i = 0; i < n; i++) b[0][i] += a[0][i + 1];
}

// The two references to the array meet at distances that are not constant.
PLAN("unroll-jam<loop=L1;factor=4>") void crossing(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} unrolled
  INSIDE a[i][j] += a[i][i] * 3;
}

PLAN("scalar-replace") void sometimes(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} kept values
  INSIDE if (b[i][j] > 0) a[i][0] = b[i][j];
}

// A last window that overlaps the one before would add twice.
// CHECK: :[[@LINE+1]]:{{.*}} vectorized
PLAN("vectorize<loop=L1;lanes=8>") void twice(GRIDS) { INSIDE a[i][j] += b[i][j]; }

PLAN("array-copy<array=A0;loop=L1;group=0>") void stale_copy(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} did not array-copy
  INSIDE a[i][j] += a[i][n - j];
}

// CHECK: :[[@LINE+1]]:{{.*}} copied
PLAN("array-copy<array=A1;loop=L0>") void read_first(GRIDS) { INSIDE a[j][i] += b[i][j]; }

PLAN("interchange") void exchange(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} interchanged
  INSIDE {
    double old = a[i][j];
    a[i][j] = b[i][j] * 3;
    b[i][j] = old;
  }
}

// The sum cannot live in the cell where it ends, because the loop reads that cell.
PLAN("scalar-replace") void reads_result(GRIDS) {
  // CHECK: :[[@LINE+1]]:{{.*}} kept values
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++) sum += a[0][j] * b[i][j];
    a[0][i] = sum;
  }
}

int main(void) {
  void (*kernels[])(GRIDS) = {backward,    real_sum, lanes,      later_statement, cycle,
                              reads_ahead, crossing, sometimes,  twice,           stale_copy,
                              read_first,  exchange, reads_result, later_read, imperfect};
  for (int k = 0; k < COUNT(kernels); k++) {
    double *a = new_d(W * W, 1), *b = new_d(W * W, 2);
    kernels[k](opaque(37), (void *)a, (void *)b);
    show_d("a", a, W * W);
    show_d("b", b, W * W);
  }
}
