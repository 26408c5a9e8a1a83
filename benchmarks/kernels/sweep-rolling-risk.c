// Finance: each asset's moving variance and worst drawdown, in a table with a row for each day.
#include "case.h"

void risk(int days, int assets, const double *price, double *variance, double *drawdown);

#ifdef KERNEL
void risk(int days, int assets, const double *price, double *variance, double *drawdown) {
  for (int a = 0; a < assets; a++) {
    double peak = price[a], worst = 0, moving = 0;
    for (int d = 1; d < days; d++) {
      double now = price[d * assets + a], change = now / price[(d - 1) * assets + a] - 1;
      moving = 0.94 * moving + 0.06 * change * change;
      variance[d * assets + a] = moving;
      if (now > peak)
        peak = now;
      if (peak - now > worst)
        worst = peak - now;
    }
    drawdown[a] = worst;
  }
}
#else
static void run_case(void) {
  int days = SIZE(21, 252, 2520), assets = SIZE(11, 150, 4000);
  double *price = array_f64(days * assets), *variance = array_f64(days * assets),
         *drawdown = array_f64(assets);
  TIMED(risk(days, assets, price, variance, drawdown));
}
#endif
