// Image processing: sums of absolute differences of one patch at every place in a frame.
#include "case.h"

enum { PATCH = 12 };

void match(int h, int w, const unsigned char *frame, const unsigned char patch[PATCH][PATCH],
           int *cost);

#ifdef KERNEL
void match(int h, int w, const unsigned char *frame, const unsigned char patch[PATCH][PATCH],
           int *cost) {
  for (int y = 0; y <= h - PATCH; y++)
    for (int x = 0; x <= w - PATCH; x++) {
      int sum = 0;
      for (int dy = 0; dy < PATCH; dy++)
        for (int dx = 0; dx < PATCH; dx++) {
          int delta = frame[(y + dy) * w + x + dx] - patch[dy][dx];
          sum += delta < 0 ? -delta : delta;
        }
      cost[y * w + x] = sum;
    }
}
#else
static void run_case(void) {
  int h = SIZE(16, 240, 2160), w = SIZE(21, 320, 3840);
  uint8_t *frame = array_u8(h * w);
  void *patch = array_u8(PATCH * PATCH);
  int *cost = array_i32(h * w);
  TIMED(match(h, w, frame, patch, cost));
}
#endif
