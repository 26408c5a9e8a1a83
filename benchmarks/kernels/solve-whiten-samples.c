// Statistics: Mahalanobis distances, by a triangular solve and a sum of squares for each sample.
#include "case.h"

void mahalanobis(int samples, int dims, const float *factor, const float *mean, const float *x,
                 float *z, float *distance);

#ifdef KERNEL
void mahalanobis(int samples, int dims, const float *factor, const float *mean, const float *x,
                 float *z, float *distance) {
  for (int s = 0; s < samples; s++) {
    distance[s] = 0;
    for (int d = 0; d < dims; d++) {
      float rest = x[s * dims + d] - mean[d];
      for (int e = 0; e < d; e++)
        rest -= factor[d * dims + e] * z[e];
      z[d] = rest / factor[d * dims + d];
      distance[s] += z[d] * z[d];
    }
  }
}
#else
static void run_case(void) {
  int samples = SIZE(13, 1001, 40009), dims = SIZE(7, 40, 90);
  float *factor = array_f32(dims * dims), *mean = array_f32(dims), *x = array_f32(samples * dims);
  float *z = array_f32(dims), *distance = array_f32(samples);
  for (int d = 0; d < dims; d++)
    factor[d * dims + d] += dims;
  TIMED(mahalanobis(samples, dims, factor, mean, x, z, distance));
}
#endif
