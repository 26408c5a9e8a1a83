// Reads BYTES bytes once, as STREAMS streams side by side.
#include "case.h"

unsigned long long combine(const unsigned long long *data);

#ifdef KERNEL
unsigned long long combine(const unsigned long long *data) {
  const long length = BYTES / sizeof *data / STREAMS;
  unsigned long long all = 0;
  for (long i = 0; i < length; i++)
    for (int stream = 0; stream < STREAMS; stream++)
      all ^= data[stream * length + i];
  return all;
}
#else
static void run_case(void) {
  // Written, so that each page is a page of its own; not tracked, since nothing changes it.
  void *data = memset(malloc(BYTES), 1, BYTES);
  TIMED(combine(data));
}
#endif
