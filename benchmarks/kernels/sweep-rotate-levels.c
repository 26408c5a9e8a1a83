// Turns a 16-bit image by a quarter, then adjusts its levels in a second nest.
#include "case.h"

void rotate(int height, int width, const short in[height][width], short out[width][height]);

#ifdef KERNEL
void rotate(int height, int width, const short in[height][width], short out[width][height]) {
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      out[x][height - 1 - y] = in[y][x];
  for (int x = 0; x < width; x++)
    for (int y = 0; y < height; y++)
      out[x][y] = (short)(3 * out[x][y] / 2 + 16);
}
#else
static void run_case(void) {
  int height = SIZE(15, 360, 4320), width = SIZE(21, 480, 7680);
  void *in = array_i16(height * width), *out = array_i16(height * width);
  TIMED(rotate(height, width, in, out));
}
#endif
