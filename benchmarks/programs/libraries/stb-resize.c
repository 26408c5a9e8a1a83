// Shrinks and enlarges a colour image with stb_image_resize.
#include "case.h"

void resize(int w, int h, const unsigned char *in, unsigned char *half, unsigned char *back);

#ifdef KERNEL
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image_resize.h>

void resize(int w, int h, const unsigned char *in, unsigned char *half, unsigned char *back) {
  stbir_resize_uint8(in, w, h, 0, half, w / 2, h / 2, 0, 3);
  stbir_resize_uint8_srgb(half, w / 2, h / 2, 0, back, w, h, 0, 3, STBIR_ALPHA_CHANNEL_NONE, 0);
}
#else
static void run_case(void) {
  int w = 1600, h = 1200;
  uint8_t *in = array_u8(3 * w * h), *half = array_u8(3 * w * h / 4), *back = array_u8(3 * w * h);
  TIMED(resize(w, h, in, half, back));
}
#endif
