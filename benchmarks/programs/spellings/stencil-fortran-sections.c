// Driver for the Fortran kernel beside it.
#include "stencil.h"

void smooth(int steps, int ny, int nx, double *u, double *v);

static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(smooth(STEPS, NY, NX, u, v));
}
