// Every stencil-* case does STEPS steps of a 5-point average on NY x NX doubles.
#include "operands.h"

// STEPS is even, for the spellings that do two steps in each trip.
enum { STEPS = 40, NY = 2003, NX = 2111 };

#define FLAT_OPERANDS double *u = array_f64(NY * NX), *v = array_f64(NY * NX)
