// A table that is looked up by a remainder must lie apart from what is written, to its last cell.
#include "hazard.h"

PLAN("interchange")
void spectrum(unsigned period, int n, const double *turn, const double *x, double *out) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int k = 0; k < n; k++)
    for (int t = 0; t < n; t++) out[k] += x[t] * turn[(unsigned)(k * t) % period];
}

int main(void) {
  int n = opaque(12);
  double *x = new_d(n, 1), *all = new_d(200, 2);
  NEW_PATH(1, spectrum(opaque(7), n, all, x, all + 7));
  NEW_PATH(0, spectrum(opaque(7), n, all, x, all + 6));
  // As a signed size, this period would leave the table empty.
  NEW_PATH(0, spectrum(opaque(-5), n, all, x, all + 20));
  show_d("spectrum", all, 200);
}
