// A buffer must hold, and write back, exactly the cells that its loop touches.
#include "hazard.h"

PLAN("tile<loops=L0;sizes=4>,split<loop=L1;around=L0t>,distribute<loop=L0t>,"
     "array-copy<array=A0;loop=L0t;at=S0a>")
void one_side(long n, unsigned *a) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}split{{.*}}copied
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a[i * n + j] = i * 100 + j;
}

// The first even column lies above the bound that ignores the step.
PLAN("array-copy<array=A0;loop=L1>") void strided(long n, const unsigned *a, unsigned *b) {
  // CHECK: :[[@LINE+1]]:3: remark: copied
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      if (3 * j >= i && 3 * j < i + 12) b[i * n + j] = a[j * n + 3 * j] + a[j * n + 3 * j + 1];
}

int main(void) {
  long n = opaque(23);
  unsigned *a = new_u(4 * n * n, 1), *b = new_u(n * n, 2);
  one_side(n, a);
  show_u("one side", a, n * n);
  strided(n, new_u(4 * n * n, 3), b);
  show_u("strided", b, n * n);
}
