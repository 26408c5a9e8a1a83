// The power of each of many tones in one signal, by Goertzel's recurrence.
#include "case.h"

enum { TONES = 96 };

void detect(int length, const short *signal, const double cosine[TONES], double power[TONES]);

#ifdef KERNEL
void detect(int length, const short *signal, const double cosine[TONES], double power[TONES]) {
  for (int tone = 0; tone < TONES; tone++) {
    double last = 0, before = 0;
    for (int i = 0; i < length; i++) {
      double now = signal[i] + 2 * cosine[tone] * last - before;
      before = last;
      last = now;
    }
    power[tone] = last * last + before * before - 2 * cosine[tone] * last * before;
  }
}
#else
static void run_case(void) {
  int length = SIZE(19, 4001, 480000);
  short *signal = array_i16(length);
  double *cosine = array_f64(TONES), *power = array_f64(TONES);
  TIMED(detect(length, signal, cosine, power));
}
#endif
