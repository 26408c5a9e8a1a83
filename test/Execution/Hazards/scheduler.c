// Constant bounds in the dependences once made the numbers in isl's scheduler grow without end.
#include "hazard.h"

KERNEL void mixed(float (*restrict x)[9], float (*restrict y)[51][37], float (*restrict u)[31],
                  float (*restrict v)[31]) {
  // CHECK: :[[@LINE+1]]:3: remark:
  for (unsigned i = 0; i < 30; i++)
    for (unsigned j = 2; j < 6; j++) {
      x[j][j] += v[j - 2][i + 1] * y[i][j][j];
      for (unsigned k = 0; k < 30; k++)
        for (unsigned l = 1; l < 30; l++) {
          x[l][j] = y[i + 1][j][l / 2];
          x[l][1] = x[l][j + 2] * (u[l][k + 1] + y[29 - i][j][l]);
          y[i][j + 1][l] = x[l][j];
        }
    }
}

int main(void) {
  float *x = new_f(300, 1), *y = new_f(60000, 2);
  mixed((void *)x, (void *)y, (void *)new_f(1000, 3), (void *)new_f(1000, 4));
  show_f("x", x, 300);
  show_f("y", y, 60000);
}
