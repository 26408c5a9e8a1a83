// Bioinformatics: the best path scores of a hidden Markov model, in log space.
#include "case.h"

void viterbi(int length, int states, const unsigned char *base, const float *transition,
             const float *emission, float *score);

#ifdef KERNEL
void viterbi(int length, int states, const unsigned char *base, const float *transition,
             const float *emission, float *score) {
  for (int t = 1; t < length; t++)
    for (int to = 0; to < states; to++) {
      float best = -1e30f;
      for (int from = 0; from < states; from++) {
        float path = score[(t - 1) * states + from] + transition[from * states + to];
        if (path > best)
          best = path;
      }
      score[t * states + to] = best + emission[to * 4 + base[t]];
    }
}
#else
static void run_case(void) {
  int length = SIZE(11, 301, 2500), states = SIZE(9, 96, 300);
  uint8_t *base = array_u8(length);
  for (int t = 0; t < length; t++)
    base[t] &= 3;
  float *transition = array_f32(states * states), *emission = array_f32(states * 4),
        *score = array_f32(length * states);
  TIMED(viterbi(length, states, base, transition, emission, score));
}
#endif
