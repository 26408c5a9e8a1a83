// Image processing: a summed-area table, then box means read from it.
#include "case.h"

void box_means(int h, int w, int radius, const unsigned char *image, unsigned *sums,
               unsigned char *mean);

#ifdef KERNEL
void box_means(int h, int w, int radius, const unsigned char *image, unsigned *sums,
               unsigned char *mean) {
  for (int y = 1; y < h; y++)
    for (int x = 1; x < w; x++)
      sums[y * w + x] = image[y * w + x] + sums[(y - 1) * w + x] + sums[y * w + x - 1] -
                        sums[(y - 1) * w + x - 1];
  float scale = 1.0f / (4 * radius * radius);
  for (int y = radius; y < h - radius; y++)
    for (int x = radius; x < w - radius; x++) {
      unsigned box = sums[(y + radius) * w + x + radius] - sums[(y - radius) * w + x + radius] -
                     sums[(y + radius) * w + x - radius] + sums[(y - radius) * w + x - radius];
      mean[y * w + x] = (unsigned char)(box * scale);
    }
}
#else
static void run_case(void) {
  int h = SIZE(17, 240, 4320), w = SIZE(23, 320, 7680);
  uint8_t *image = array_u8(h * w), *mean = array_u8(h * w);
  unsigned *sums = (unsigned *)array_i32(h * w);
  TIMED(box_means(h, w, 3, image, sums, mean));
}
#endif
