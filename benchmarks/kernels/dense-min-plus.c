// Min-plus product: the cheapest two-leg trip from each source to each target.
#include "case.h"

#include <float.h>

void cheapest(int sources, int hubs, int targets, float first[sources][hubs],
              float second[hubs][targets], float trip[sources][targets]);

#ifdef KERNEL
void cheapest(int sources, int hubs, int targets, float first[sources][hubs],
              float second[hubs][targets], float trip[sources][targets]) {
  for (int s = 0; s < sources; s++)
    for (int t = 0; t < targets; t++) {
      float best = FLT_MAX;
      for (int h = 0; h < hubs; h++) {
        float cost = first[s][h] + second[h][t];
        if (cost < best)
          best = cost;
      }
      trip[s][t] = best;
    }
}
#else
static void run_case(void) {
  int sources = SIZE(13, 201, 651), hubs = SIZE(11, 215, 703), targets = SIZE(19, 233, 739);
  void *first = array_f32(sources * hubs), *second = array_f32(hubs * targets);
  void *trip = array_f32(sources * targets);
  TIMED(cheapest(sources, hubs, targets, first, second, trip));
}
#endif
