// Values that wrap or change sign must not be read as the polynomials that they look like.
#include "hazard.h"

// The address wraps in 16 bits. The range of the loaded bytes says nothing about it.
PLAN("interchange") void wrapped_bytes(int n, int m, signed char *a, unsigned char *b) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}may reach
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) b[j * n + i] = a[(short)(i * m + j)] + 1;
}

// An arithmetic shift of a negative value is large when read as unsigned.
PLAN("interchange") void shifted_sign(int n, unsigned limit, unsigned *restrict a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if ((unsigned)((i - j) >> 1) < limit) a[j * n + i] += i;
}

int main(void) {
  int n = opaque(40);
  unsigned char *bytes = new_b(4000, 1);
  wrapped_bytes(n, n, (signed char *)bytes, bytes + 300);
  show_b("wrapped bytes", bytes, 4000);
  unsigned *a = new_u(n * n, 2);
  shifted_sign(n, opaque(5), a);
  show_u("shifted sign", a, n * n);
}
