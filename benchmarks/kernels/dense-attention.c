// Machine learning: one attention head, as scores, a softmax and a weighted sum.
#include "case.h"

#include <math.h>

enum { HEAD = 64 };

void attend(int tokens, const float *q, const float *k, const float *v, float *weight, float *out);

#ifdef KERNEL
void attend(int tokens, const float *q, const float *k, const float *v, float *weight, float *out) {
  for (int i = 0; i < tokens; i++)
    for (int j = 0; j < tokens; j++) {
      float dot = 0;
      for (int d = 0; d < HEAD; d++)
        dot += q[i * HEAD + d] * k[j * HEAD + d];
      weight[i * tokens + j] = dot * 0.125f;
    }
  for (int i = 0; i < tokens; i++) {
    float *row = weight + i * tokens, top = row[0], total = 0;
    for (int j = 1; j < tokens; j++)
      if (row[j] > top)
        top = row[j];
    for (int j = 0; j < tokens; j++)
      total += row[j] = expf(row[j] - top);
    for (int j = 0; j < tokens; j++)
      row[j] /= total;
  }
  for (int i = 0; i < tokens; i++)
    for (int d = 0; d < HEAD; d++) {
      float sum = 0;
      for (int j = 0; j < tokens; j++)
        sum += weight[i * tokens + j] * v[j * HEAD + d];
      out[i * HEAD + d] = sum;
    }
}
#else
static void run_case(void) {
  int tokens = SIZE(8, 192, 1280), all = tokens * HEAD;
  float *q = array_f32(all), *k = array_f32(all), *v = array_f32(all);
  float *weight = array_f32(tokens * tokens), *out = array_f32(all);
  TIMED(attend(tokens, q, k, v, weight, out));
}
#endif
