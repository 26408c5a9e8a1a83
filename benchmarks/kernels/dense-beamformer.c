// Signal processing: complex weights applied to an antenna array, written out by parts.
#include "case.h"

typedef struct {
  float re, im;
} Complex;

void steer(int beams, int antennas, int samples, const Complex *w, const Complex *x, Complex *y);

#ifdef KERNEL
void steer(int beams, int antennas, int samples, const Complex *w, const Complex *x, Complex *y) {
  for (int b = 0; b < beams; b++)
    for (int t = 0; t < samples; t++) {
      Complex sum = {0, 0};
      for (int a = 0; a < antennas; a++) {
        Complex p = w[b * antennas + a], q = x[a * samples + t];
        sum.re += p.re * q.re + p.im * q.im;
        sum.im += p.re * q.im - p.im * q.re;
      }
      y[b * samples + t] = sum;
    }
}
#else
static void run_case(void) {
  int beams = SIZE(5, 24, 60), antennas = SIZE(8, 32, 64), samples = SIZE(21, 1000, 20000);
  void *w = array_f32(2 * beams * antennas), *x = array_f32(2 * antennas * samples),
       *y = array_f32(2 * beams * samples);
  TIMED(steer(beams, antennas, samples, w, x, y));
}
#endif
