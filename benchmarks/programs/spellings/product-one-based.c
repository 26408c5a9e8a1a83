// Subscripts from one, <= exits, and sizes and pointers read from structs.
#include "product.h"

typedef struct {
  int rows, cols;
  double *data;
} Table;
#define AT(t, r, c) (t)->data[((r) - 1) * (t)->cols + (c) - 1]

void multiply(const Table *a, const Table *b, Table *c);

#ifdef KERNEL
void multiply(const Table *a, const Table *b, Table *c) {
  for (int i = 1; i <= a->rows; i++)
    for (int j = 1; j <= b->cols; j++)
      for (int p = 1; p <= a->cols; p++)
        AT(c, i, j) += AT(a, i, p) * AT(b, p, j);
}
#else
static void run_case(void) {
  FLAT_OPERANDS;
  TIMED(multiply(&(Table){M, K, a}, &(Table){K, N, b}, &(Table){M, N, c}));
}
#endif
