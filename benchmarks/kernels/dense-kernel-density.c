// A density estimate in the plane, with a kernel that is zero beyond its bandwidth.
#include "case.h"

typedef struct {
  float x, y;
} Spot;

void density(int places, const Spot *place, int samples, const Spot *sample, float bandwidth,
             float *estimate);

#ifdef KERNEL
void density(int places, const Spot *place, int samples, const Spot *sample, float bandwidth,
             float *estimate) {
  for (int p = 0; p < places; p++) {
    float total = 0;
    for (int s = 0; s < samples; s++) {
      float dx = (place[p].x - sample[s].x) / bandwidth,
            dy = (place[p].y - sample[s].y) / bandwidth;
      float square = dx * dx + dy * dy;
      if (square < 1)
        total += 1 - square;
    }
    estimate[p] = total / samples;
  }
}
#else
static void run_case(void) {
  int places = SIZE(13, 401, 4099), samples = SIZE(19, 1003, 20011);
  Spot *place = (Spot *)array_f32(2 * places), *sample = (Spot *)array_f32(2 * samples);
  float *estimate = array_f32(places);
  TIMED(density(places, place, samples, sample, 0.2f, estimate));
}
#endif
