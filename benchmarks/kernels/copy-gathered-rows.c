// Matrix product whose right operand is a list of rows picked from a larger table.
#include "case.h"

void multiply_picked(int m, int picks, int n, int stock, double a[m][picks], double b[stock][n],
                     const int *pick, double c[m][n]);

#ifdef KERNEL
void multiply_picked(int m, int picks, int n, int stock, double a[m][picks], double b[stock][n],
                     const int *pick, double c[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < picks; k++)
        c[i][j] += a[i][k] * b[pick[k]][j];
}
#else
static void run_case(void) {
  int m = SIZE(13, 131, 551), picks = SIZE(11, 139, 603), n = SIZE(17, 153, 645);
  int stock = SIZE(19, 301, 2501);
  void *a = array_f64(m * picks), *b = array_f64(stock * n), *c = array_f64(m * n);
  int *pick = array_i32(picks);
  for (int k = 0; k < picks; k++)
    pick[k] = random_u32() % stock;
  TIMED(multiply_picked(m, picks, n, stock, a, b, pick, c));
}
#endif
