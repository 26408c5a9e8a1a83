// Does FLOP operations as independent multiply-adds in the widest registers, with no loads.
// With ADD_INTEGERS, DIVIDE or ONE_CHAIN, that operation takes the place of each multiply-add.
#include "case.h"

void repeat(void *data);

// Enough chains to hide the latency of two pipes, and few enough for 16 registers.
enum { MAX_CHAINS = 12, MAX_VECTOR_BYTES = 64 };

#ifdef KERNEL
#ifndef ELEMENT
#define ELEMENT double
#endif

#if defined(ONE_CHAIN)
enum { CHAINS = 1, VECTOR_BYTES = sizeof(ELEMENT) };
#elif defined(__AVX512F__)
enum { CHAINS = MAX_CHAINS, VECTOR_BYTES = 64 };
#elif defined(__AVX__)
enum { CHAINS = MAX_CHAINS, VECTOR_BYTES = 32 };
#else
enum { CHAINS = MAX_CHAINS, VECTOR_BYTES = 16 };
#endif
enum { LANES = VECTOR_BYTES / sizeof(ELEMENT) };
typedef ELEMENT Vector __attribute__((vector_size(VECTOR_BYTES), aligned(8)));

__attribute__((min_vector_width(512))) void repeat(void *data) {
  Vector *vectors = data, factor = vectors[0], term = vectors[1], chain[CHAINS];
  for (int c = 0; c < CHAINS; c++)
    chain[c] = vectors[c];
  for (long step = 0; step < FLOP / (2 * CHAINS * LANES); step++)
    for (int c = 0; c < CHAINS; c++)
#if defined(ADD_INTEGERS)
      chain[c] += chain[c ^ 1]; // Adding a constant would fold into one multiplication.
#elif defined(DIVIDE)
      chain[c] = term / chain[c];
#elif defined(ONE_CHAIN)
      chain[c] += term;
#else
      chain[c] = chain[c] * factor + term;
#endif
  for (int c = 0; c < CHAINS; c++)
    vectors[c] = chain[c];
}
#else
static void run_case(void) {
  // Two floats from (0, 1) also read as a double below 1, so no element type overflows.
  float *data = array_f32(MAX_CHAINS * MAX_VECTOR_BYTES / sizeof(float));
  TIMED(repeat(data));
}
#endif
