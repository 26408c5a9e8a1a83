// While loops that count down and bump pointers.
#include "stencil.h"

void smooth(int steps, int ny, int nx, double *u, double *v);

#ifdef KERNEL
void smooth(int steps, int ny, int nx, double *u, double *v) {
  while (steps--) {
    const double *from = u + nx + 1;
    double *to = v + nx + 1;
    int rows = ny - 2;
    while (rows--) {
      int cols = nx - 2;
      while (cols--) {
        *to++ = 0.2 * (*from + from[-1] + from[1] + from[-nx] + from[nx]);
        from++;
      }
      from += 2;
      to += 2;
    }
    double *spare = u;
    u = v;
    v = spare;
  }
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(smooth(STEPS, NY, NX, u, v));
}
#endif
