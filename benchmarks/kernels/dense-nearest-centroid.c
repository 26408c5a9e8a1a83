// Machine learning: the assignment step of k-means.
#include "case.h"

#include <stddef.h>

void assign(size_t points, size_t clusters, size_t dims, const float *x, const float *centre,
            int *label);

#ifdef KERNEL
void assign(size_t points, size_t clusters, size_t dims, const float *x, const float *centre,
            int *label) {
  for (size_t p = 0; p < points; p++) {
    float nearest = 1e30f;
    for (size_t c = 0; c < clusters; c++) {
      float distance = 0;
      for (size_t d = 0; d < dims; d++) {
        float delta = x[p * dims + d] - centre[c * dims + d];
        distance += delta * delta;
      }
      if (distance < nearest) {
        nearest = distance;
        label[p] = (int)c;
      }
    }
  }
}
#else
static void run_case(void) {
  size_t points = SIZE(19, 2001, 60000), clusters = SIZE(5, 24, 100), dims = SIZE(7, 30, 50);
  float *x = array_f32(points * dims), *centre = array_f32(clusters * dims);
  int *label = array_i32(points);
  TIMED(assign(points, clusters, dims, x, centre, label));
}
#endif
