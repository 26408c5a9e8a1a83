// Finance: Monte Carlo price paths from given shocks, and an Asian payoff for each.
#include "case.h"

void payoffs(int paths, int days, const float *shock, float drift, float volatility, float strike,
             float *payoff);

#ifdef KERNEL
void payoffs(int paths, int days, const float *shock, float drift, float volatility, float strike,
             float *payoff) {
  for (int p = 0; p < paths; p++) {
    float price = 100.0f, total = 0.0f;
    for (int d = 0; d < days; d++) {
      price += price * (drift + volatility * shock[p * days + d]);
      total += price;
    }
    float gain = total / days - strike;
    payoff[p] = gain > 0 ? gain : 0;
  }
}
#else
static void run_case(void) {
  int paths = SIZE(17, 601, 160001), days = SIZE(21, 252, 252);
  float *shock = array_f32(paths * days), *payoff = array_f32(paths);
  TIMED(payoffs(paths, days, shock, -0.02f, 0.04f, 100.0f, payoff));
}
#endif
