// Every product-* case multiplies an M x K by a K x N matrix of doubles.
#include "operands.h"

enum { M = 601, K = 613, N = 627 };

#define FLAT_OPERANDS double *a = array_f64(M * K), *b = array_f64(K * N), *c = array_f64(M * N)
