// A low-pass filter that keeps every fourth sample of each channel.
#include "case.h"

void decimate(int channels, int n, int taps, const float *in, const float *filter, float *out);

#ifdef KERNEL
void decimate(int channels, int n, int taps, const float *in, const float *filter, float *out) {
  int kept = (n - taps) / 4;
  for (int c = 0; c < channels; c++)
    for (int i = 0; i < kept; i++) {
      float sum = 0;
      for (int k = 0; k < taps; k++)
        sum += filter[k] * in[c * n + 4 * i + k];
      out[c * kept + i] = sum;
    }
}
#else
static void run_case(void) {
  int channels = SIZE(2, 3, 15), n = SIZE(79, 8009, 200003), taps = SIZE(11, 63, 191);
  float *in = array_f32(channels * n), *filter = array_f32(taps);
  float *out = array_f32(channels * n / 4);
  TIMED(decimate(channels, n, taps, in, filter, out));
}
#endif
