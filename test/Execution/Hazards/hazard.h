#include "trap.h"

#define PLAN(steps) KERNEL __attribute__((annotate("weft: " steps)))
