// Does FLOP operations as independent multiply-adds in the widest registers, with no loads.
#include "case.h"

void multiply_add(double *data);

// Enough chains to hide the latency of two pipes, and few enough for 16 registers.
enum { CHAINS = 12, MAX_LANES = 8 };

#ifdef KERNEL
#if defined(__AVX512F__)
enum { LANES = 8 };
#elif defined(__AVX__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
typedef double Vector __attribute__((vector_size(8 * LANES), aligned(8)));

__attribute__((min_vector_width(512))) void multiply_add(double *data) {
  Vector *vectors = (Vector *)data, factor = vectors[0], term = vectors[1], chain[CHAINS];
  for (int c = 0; c < CHAINS; c++)
    chain[c] = vectors[c];
  for (long step = 0; step < FLOP / (2 * CHAINS * LANES); step++)
    for (int c = 0; c < CHAINS; c++)
      chain[c] = chain[c] * factor + term;
  for (int c = 0; c < CHAINS; c++)
    vectors[c] = chain[c];
}
#else
static void run_case(void) {
  double *data = array_f64(CHAINS * MAX_LANES);
  TIMED(multiply_add(data));
}
#endif
