// Blurs, convolves, erodes and transposes an image with CImg, then takes a matrix product.
#include "case.h"

void filter(int n, float *pixels);

#ifdef KERNEL
#define cimg_display 0
#include <CImg.h>

void filter(int n, float *pixels) {
  using Image = cimg_library::CImg<float>;
  Image shared(pixels, n, n, 1, 1, true), mask(7, 7, 1, 1, 1.0f / 49);
  Image smooth = shared.get_blur(2.5f).convolve(mask).erode(3);
  shared = smooth * smooth.get_transpose();
}
#else
static void run_case(void) {
  int n = 500;
  float *pixels = array_f32(n * n);
  TIMED(filter(n, pixels));
}
#endif
