// Machine learning: two fully connected layers of fixed widths, with a ReLU between.
#include "case.h"

enum { INPUTS = 256, HIDDEN = 512, OUTPUTS = 10 };
typedef struct {
  float w1[HIDDEN][INPUTS], b1[HIDDEN], w2[OUTPUTS][HIDDEN], b2[OUTPUTS];
} Network;

void infer(const Network *net, int batch, const float (*in)[INPUTS], float (*out)[OUTPUTS]);

#ifdef KERNEL
void infer(const Network *net, int batch, const float (*in)[INPUTS], float (*out)[OUTPUTS]) {
  for (int s = 0; s < batch; s++) {
    float hidden[HIDDEN];
    for (int h = 0; h < HIDDEN; h++) {
      float z = net->b1[h];
      for (int i = 0; i < INPUTS; i++)
        z += net->w1[h][i] * in[s][i];
      hidden[h] = z > 0 ? z : 0;
    }
    for (int o = 0; o < OUTPUTS; o++) {
      out[s][o] = net->b2[o];
      for (int h = 0; h < HIDDEN; h++)
        out[s][o] += net->w2[o][h] * hidden[h];
    }
  }
}
#else
static void run_case(void) {
  int batch = SIZE(1, 48, 1500);
  void *net = array_f32(sizeof(Network) / sizeof(float));
  float *in = array_f32(batch * INPUTS);
  void *out = array_f32(batch * OUTPUTS);
  for (int i = 0; i < batch * INPUTS; i++)
    in[i] -= 0.5f;
  TIMED(infer(net, batch, (void *)in, out));
}
#endif
