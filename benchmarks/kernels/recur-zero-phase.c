// Signal processing: a one-pole filter run forward and then backward over each channel.
#include "case.h"

void smooth(int channels, long samples, double alpha, double *signal);

#ifdef KERNEL
void smooth(int channels, long samples, double alpha, double *signal) {
  for (int c = 0; c < channels; c++) {
    double *x = signal + c * samples, state = x[0];
    for (long n = 0; n < samples; n++)
      x[n] = state += alpha * (x[n] - state);
    for (long n = samples - 1; n >= 0; n--)
      x[n] = state += alpha * (x[n] - state);
  }
}
#else
static void run_case(void) {
  int channels = SIZE(8, 16, 64);
  long samples = SIZE(33, 4001, 200000);
  double *signal = array_f64(channels * samples);
  TIMED(smooth(channels, samples, 0.1, signal));
}
#endif
