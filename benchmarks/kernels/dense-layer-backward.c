// Machine learning: the gradients of a fully connected layer's weights, bias and input.
#include "case.h"

void backward(int batch, int inputs, int outputs, const float *x, const float *w, const float *dy,
              float *dw, float *db, float *dx);

#ifdef KERNEL
void backward(int batch, int inputs, int outputs, const float *x, const float *w, const float *dy,
              float *dw, float *db, float *dx) {
  for (int n = 0; n < batch; n++)
    for (int o = 0; o < outputs; o++) {
      float g = dy[n * outputs + o];
      db[o] += g;
      for (int i = 0; i < inputs; i++) {
        dw[o * inputs + i] += g * x[n * inputs + i];
        dx[n * inputs + i] += g * w[o * inputs + i];
      }
    }
}
#else
static void run_case(void) {
  int batch = SIZE(8, 64, 512), inputs = SIZE(16, 256, 2048), outputs = SIZE(8, 128, 1024);
  float *x = array_f32(batch * inputs), *w = array_f32(outputs * inputs),
        *dy = array_f32(batch * outputs);
  float *dw = array_f32(outputs * inputs), *db = array_f32(outputs),
        *dx = array_f32(batch * inputs);
  TIMED(backward(batch, inputs, outputs, x, w, dy, dw, db, dx));
}
#endif
