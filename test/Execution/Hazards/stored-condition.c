// A branch tests the value that it then stores. Read back from that store, the value would be
// guarded by itself.
#include "hazard.h"

PLAN("tile<loops=L1;sizes=4>")
void lower_rows(int n, unsigned *scale, unsigned a[][20], unsigned b[][24]) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}tiled
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 24; j++) {
      unsigned bound = (a[1][i] + (scale[i] >> 1)) * 5;
      if (bound < a[j][i])
        a[j][i] = bound;
      if (scale[i] & 3)
        scale[i] = b[i][j] * a[j][i];
    }
}

int main(void) {
  unsigned *scale = new_u(20, 1), *a = new_u(24 * 20, 2), *b = new_u(20 * 24, 3);
  lower_rows(opaque(20), scale, (void *)a, (void *)b);
  show_u("scale", scale, 20);
  show_u("a", a, 24 * 20);
}
