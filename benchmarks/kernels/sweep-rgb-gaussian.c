// Image processing: a separable blur of run-time width on interleaved colour channels.
#include "case.h"

void blur(int h, int w, int taps, const float *kernel, const unsigned char *in, float *across,
          unsigned char *out);

#ifdef KERNEL
void blur(int h, int w, int taps, const float *kernel, const unsigned char *in, float *across,
          unsigned char *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x + taps <= w; x++)
      for (int c = 0; c < 3; c++) {
        float sum = 0;
        for (int k = 0; k < taps; k++)
          sum += kernel[k] * in[(y * w + x + k) * 3 + c];
        across[(y * w + x) * 3 + c] = sum;
      }
  for (int y = 0; y + taps <= h; y++)
    for (int x = 0; x + taps <= w; x++)
      for (int c = 0; c < 3; c++) {
        float sum = 0.5f;
        for (int k = 0; k < taps; k++)
          sum += kernel[k] * across[((y + k) * w + x) * 3 + c];
        out[(y * w + x) * 3 + c] = (unsigned char)sum;
      }
}
#else
static void run_case(void) {
  int h = SIZE(11, 160, 1080), w = SIZE(15, 240, 1920), taps = SIZE(3, 9, 15);
  float *kernel = array_f32(taps), *across = array_f32(3 * h * w);
  uint8_t *in = array_u8(3 * h * w), *out = array_u8(3 * h * w);
  for (int k = 0; k < taps; k++)
    kernel[k] /= taps;
  TIMED(blur(h, w, taps, kernel, in, across, out));
}
#endif
