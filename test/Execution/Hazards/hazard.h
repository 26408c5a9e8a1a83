#include "trap.h"

#define PLAN(steps) KERNEL __attribute__((annotate("weft: " steps)))

volatile long weft_runs;

// Makes the call, and fails unless new loops ran, or did not, as `expected` says.
#ifdef WITH_WEFT
#define NEW_PATH(expected, call)                                                                   \
  (weft_runs = 0, call, !weft_runs == !(expected) ? 0 : printf("wrong path: %s\n", #call))
#else
#define NEW_PATH(expected, call) call
#endif
