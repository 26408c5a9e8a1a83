// Statistics: standardizes each variable of a tall table, then correlates every pair.
#include "case.h"

#include <math.h>

void correlate(int samples, int variables, double *table, double *r);

#ifdef KERNEL
void correlate(int samples, int variables, double *table, double *r) {
  for (int v = 0; v < variables; v++) {
    double sum = 0, squares = 0;
    for (int s = 0; s < samples; s++) {
      double x = table[s * variables + v];
      sum += x;
      squares += x * x;
    }
    double mean = sum / samples, spread = sqrt(squares / samples - mean * mean);
    for (int s = 0; s < samples; s++)
      table[s * variables + v] = (table[s * variables + v] - mean) / spread;
  }
  for (int a = 0; a < variables; a++)
    for (int b = 0; b <= a; b++) {
      double sum = 0;
      for (int s = 0; s < samples; s++)
        sum += table[s * variables + a] * table[s * variables + b];
      r[a * variables + b] = r[b * variables + a] = sum / samples;
    }
}
#else
static void run_case(void) {
  int samples = SIZE(23, 601, 4001), variables = SIZE(9, 83, 251);
  double *table = array_f64(samples * variables), *r = array_f64(variables * variables);
  TIMED(correlate(samples, variables, table, r));
}
#endif
