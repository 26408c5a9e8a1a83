// The normalized correlation of a patch with every place in an image.
#include "case.h"

#include <math.h>

void match(int h, int w, const float *image, int side, const float *patch, float *score);

#ifdef KERNEL
void match(int h, int w, const float *image, int side, const float *patch, float *score) {
  for (int y = 0; y + side <= h; y++)
    for (int x = 0; x + side <= w; x++) {
      float cross = 0, energy = 0;
      for (int v = 0; v < side; v++)
        for (int u = 0; u < side; u++) {
          float pixel = image[(y + v) * w + x + u];
          cross += pixel * patch[v * side + u];
          energy += pixel * pixel;
        }
      score[y * w + x] = cross / sqrtf(energy);
    }
}
#else
static void run_case(void) {
  int h = SIZE(15, 120, 720), w = SIZE(19, 160, 1280), side = SIZE(3, 9, 15);
  float *image = array_f32(h * w), *patch = array_f32(side * side), *score = array_f32(h * w);
  TIMED(match(h, w, image, side, patch, score));
}
#endif
