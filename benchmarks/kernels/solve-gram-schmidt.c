// Modified Gram-Schmidt on a set of row vectors, keeping the coefficients.
#include "case.h"

#include <math.h>

void orthonormalize(int count, int length, double v[count][length], double r[count][count]);

#ifdef KERNEL
void orthonormalize(int count, int length, double v[count][length], double r[count][count]) {
  for (int p = 0; p < count; p++) {
    double norm = 0.0;
    for (int x = 0; x < length; x++)
      norm += v[p][x] * v[p][x];
    r[p][p] = sqrt(norm);
    for (int x = 0; x < length; x++)
      v[p][x] /= r[p][p];
    for (int q = p + 1; q < count; q++) {
      double overlap = 0.0;
      for (int x = 0; x < length; x++)
        overlap += v[p][x] * v[q][x];
      r[p][q] = overlap;
      for (int x = 0; x < length; x++)
        v[q][x] -= overlap * v[p][x];
    }
  }
}
#else
static void run_case(void) {
  int count = SIZE(11, 121, 601), length = SIZE(17, 203, 907);
  void *v = array_f64(count * length), *r = array_f64(count * count);
  TIMED(orthonormalize(count, length, v, r));
}
#endif
