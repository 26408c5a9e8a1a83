// Signal processing: a bank of FIR filters over one long signal.
#include "case.h"

void filter_bank(int filters, int taps, int length, const float *h, const float *x, float *y);

#ifdef KERNEL
void filter_bank(int filters, int taps, int length, const float *h, const float *x, float *y) {
  for (int f = 0; f < filters; f++)
    for (int n = taps - 1; n < length; n++) {
      float acc = 0.0f;
      for (int k = 0; k < taps; k++)
        acc += h[f * taps + k] * x[n - k];
      y[f * length + n] = acc;
    }
}
#else
static void run_case(void) {
  int filters = SIZE(3, 8, 24), taps = SIZE(9, 63, 127), length = SIZE(61, 8000, 96000);
  float *h = array_f32(filters * taps), *x = array_f32(length), *y = array_f32(filters * length);
  TIMED(filter_bank(filters, taps, length, h, x, y));
}
#endif
