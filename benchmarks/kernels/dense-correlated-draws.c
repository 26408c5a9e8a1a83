// A basket's payoff on many paths, whose draws are correlated by a triangular factor.
#include "case.h"

void pay(int paths, int assets, const double *factor, const double *draws, const double *weights,
         double *payoff);

#ifdef KERNEL
void pay(int paths, int assets, const double *factor, const double *draws, const double *weights,
         double *payoff) {
  for (int p = 0; p < paths; p++) {
    double value = 0;
    for (int a = 0; a < assets; a++) {
      double move = 0;
      for (int b = 0; b <= a; b++)
        move += factor[a * assets + b] * draws[p * assets + b];
      value += weights[a] * (1 + move + 0.5 * move * move);
    }
    payoff[p] = value > 100 ? value - 100 : 0;
  }
}
#else
static void run_case(void) {
  int paths = SIZE(17, 601, 50021), assets = SIZE(7, 51, 101);
  double *factor = array_f64(assets * assets), *draws = array_f64(paths * assets);
  double *weights = array_f64(assets), *payoff = array_f64(paths);
  TIMED(pay(paths, assets, factor, draws, weights, payoff));
}
#endif
