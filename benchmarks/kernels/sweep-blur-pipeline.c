// Three image passes in a row: horizontal blur, vertical blur, threshold.
#include "case.h"

void blur_and_threshold(int h, int w, const float *image, float *across, float *smooth, float level,
                        unsigned char *mask);

#ifdef KERNEL
void blur_and_threshold(int h, int w, const float *image, float *across, float *smooth, float level,
                        unsigned char *mask) {
  for (int y = 0; y < h; y++)
    for (int x = 1; x < w - 1; x++)
      across[y * w + x] =
          0.25f * (image[y * w + x - 1] + image[y * w + x + 1]) + 0.5f * image[y * w + x];
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      smooth[y * w + x] =
          0.25f * (across[(y - 1) * w + x] + across[(y + 1) * w + x]) + 0.5f * across[y * w + x];
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      mask[y * w + x] = smooth[y * w + x] > level ? 255 : 0;
}
#else
static void run_case(void) {
  int h = SIZE(13, 201, 3001), w = SIZE(19, 267, 4003);
  float *image = array_f32(h * w), *across = array_f32(h * w), *smooth = array_f32(h * w);
  unsigned char *mask = array_u8(h * w);
  TIMED(blur_and_threshold(h, w, image, across, smooth, 0.5f, mask));
}
#endif
