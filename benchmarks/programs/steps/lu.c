// LU factorization with partial pivoting, on an array of SIDE by SIDE.
#ifdef KERNEL
#include "solve-lu-pivot.c"
#else
#include "case.h"

void factor(int m, int n, double *a, int lda, int *pivots);

static void run_case(void) {
  double *a = array_f64(SIDE * SIDE);
  int *pivots = array_i32(SIDE);
  TIMED(factor(SIDE, SIDE, a, SIDE, pivots));
}
#endif
