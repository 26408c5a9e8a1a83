// The matrix product in its worst loop order, on arrays of SIDE by SIDE.
#ifdef KERNEL
#include "dense-mxm-jki.c"
#else
#include "case.h"

void mxm(int l, int m, int n, double a[l][m], double b[m][n], double c[l][n]);

static void run_case(void) {
  void *a = array_f64(SIDE * SIDE), *b = array_f64(SIDE * SIDE), *c = array_f64(SIDE * SIDE);
  TIMED(mxm(SIDE, SIDE, SIDE, a, b, c));
}
#endif
