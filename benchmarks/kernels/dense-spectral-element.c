// PDEs: derivatives along three axes in many small spectral elements of fixed order.
#include "case.h"

enum { P = 10 };
typedef double Element[P][P][P];

void divergence(int elements, const double d[P][P], const Element *u, Element *out);

#ifdef KERNEL
void divergence(int elements, const double d[P][P], const Element *u, Element *out) {
  for (int e = 0; e < elements; e++)
    for (int k = 0; k < P; k++)
      for (int j = 0; j < P; j++)
        for (int i = 0; i < P; i++) {
          double r = 0, s = 0, t = 0;
          for (int m = 0; m < P; m++) {
            r += d[i][m] * u[e][k][j][m];
            s += d[j][m] * u[e][k][m][i];
            t += d[k][m] * u[e][m][j][i];
          }
          out[e][k][j][i] = r + s + t;
        }
}
#else
static void run_case(void) {
  int elements = SIZE(1, 40, 12000);
  void *d = array_f64(P * P), *u = array_f64(elements * P * P * P),
       *out = array_f64(elements * P * P * P);
  TIMED(divergence(elements, d, u, out));
}
#endif
