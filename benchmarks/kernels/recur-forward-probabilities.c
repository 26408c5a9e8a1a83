// The scaled forward pass of a hidden Markov model.
#include "case.h"

void forward(int length, int states, const double move[states][states],
             const double emit[length][states], double alpha[length][states], double *scale);

#ifdef KERNEL
void forward(int length, int states, const double move[states][states],
             const double emit[length][states], double alpha[length][states], double *scale) {
  for (int t = 1; t < length; t++) {
    double total = 0;
    for (int to = 0; to < states; to++) {
      double arriving = 0;
      for (int from = 0; from < states; from++)
        arriving += alpha[t - 1][from] * move[from][to];
      alpha[t][to] = arriving * emit[t][to];
      total += alpha[t][to];
    }
    scale[t] = total;
    for (int to = 0; to < states; to++)
      alpha[t][to] /= total;
  }
}
#else
static void run_case(void) {
  int length = SIZE(9, 101, 3001), states = SIZE(11, 61, 203);
  void *move = array_f64(states * states), *emit = array_f64(length * states),
       *alpha = array_f64(length * states);
  double *scale = array_f64(length);
  TIMED(forward(length, states, move, emit, alpha, scale));
}
#endif
