// Finance: the covariance of assets under a factor model, as a chain of two products.
#include "case.h"

void covariance(int assets, int factors, const double exposure[assets][factors],
                const double risk[factors][factors], const double *specific,
                double work[assets][factors], double sigma[assets][assets]);

#ifdef KERNEL
void covariance(int assets, int factors, const double exposure[assets][factors],
                const double risk[factors][factors], const double *specific,
                double work[assets][factors], double sigma[assets][assets]) {
  for (int a = 0; a < assets; a++)
    for (int g = 0; g < factors; g++) {
      work[a][g] = 0;
      for (int f = 0; f < factors; f++)
        work[a][g] += exposure[a][f] * risk[f][g];
    }
  for (int a = 0; a < assets; a++)
    for (int b = 0; b < assets; b++) {
      double s = a == b ? specific[a] : 0.0;
      for (int g = 0; g < factors; g++)
        s += work[a][g] * exposure[b][g];
      sigma[a][b] = s;
    }
}
#else
static void run_case(void) {
  int assets = SIZE(17, 221, 2003), factors = SIZE(6, 40, 72);
  void *exposure = array_f64(assets * factors), *risk = array_f64(factors * factors);
  void *work = array_f64(assets * factors), *sigma = array_f64(assets * assets);
  double *specific = array_f64(assets);
  TIMED(covariance(assets, factors, exposure, risk, specific, work, sigma));
}
#endif
