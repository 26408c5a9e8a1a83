// With profit ignored, each copy goes to the outermost loop that is legal and keeps its reuse.
// RUN: %run-kernels -weft-eager 2>&1 | FileCheck %s
#include "kernel.h"

// CHECK-LABEL: in product:
// CHECK: copy A_copy[k][i] = {{.*}}A[k][i]
// CHECK-NEXT: for (j = 0;
// CHECK-NEXT: copy C_copy[j][i] = C[j][i];
// CHECK-NEXT: for (k = 0;
// CHECK-NEXT: copy B_copy[j][k] = B[j][k];
// CHECK-NEXT: for (i = 0;
// CHECK-NEXT: C_copy[j][i] = C_copy[j][i] + A_copy[k][i] * B_copy[j][k];
// CHECK-NEXT: }
// CHECK-NEXT: copy C[j][i] = C_copy[j][i];
KERNEL(product, "weft-array-copy") {
  double *A = *a, *B = *b, *C = *c, alpha = 1.5;
  for (long j = 0; j < n; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < m; i++)
        C[i + j * m] += alpha * A[i + k * m] * B[k + j * l];
}

// The store may hit any cell, so c's references share no buffer.
// CHECK-LABEL: in scattered_store:
// CHECK-NOT: c_copy
// CHECK: copy a_copy
// CHECK-NOT: c_copy
// CHECK: copy b_copy
// CHECK-NOT: c_copy
RESTRICT_KERNEL(scattered_store, "weft-array-copy") {
  double alpha = 1.5;
  for (long j = 0; j < n; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < m; i++)
        c[0][pick[i] + j * m] = c[0][i + j * m] + alpha * a[0][i + k * m] * b[0][k + j * l];
}

// CHECK-LABEL: in scattered_store_by_name: did not array-copy: no reference to 'c' {{.*}} is affine
RESTRICT_KERNEL(scattered_store_by_name, "weft-array-copy<array=c;loop=k>") {
  for (long k = 0; k < l; k++)
    for (long i = 0; i < m; i++)
      c[0][pick[i]] = c[0][i] + a[k][i];
}

// Column l is copied once, and c, whose cells are each used once, is not.
// CHECK-LABEL: in fixed_column: copied 'a' before i{{$}}
// CHECK: copy a_copy[{{.*}}j] = a[j][l];
// CHECK-NEXT: for (i = 0;
KERNEL(fixed_column, "weft-array-copy") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[i][j] += a[j][l];
}

// CHECK-LABEL: in no_reuse: did not array-copy: no buffer within
KERNEL(no_reuse, "weft-array-copy") {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      c[i][j] += a[j][i];
}

// The buffer is laid out in the order of use.
// CHECK-LABEL: in transposed: copied 'a' before k
// CHECK: copy a_copy[j][i] = a[i][j];
KERNEL(transposed, "weft-array-copy<array=a;loop=k>") {
  for (long j = 0; j < m; j++)
    for (long k = 0; k < l; k++)
      for (long i = 0; i < n; i++)
        c[i][k] += a[i][j] * b[j][k];
}

// CHECK-LABEL: in overwritten_first: {{.*}}copied 't' before i
// CHECK-NOT: copy t_copy
// CHECK: copy t[j] = t_copy[j];
KERNEL(overwritten_first, "weft-array-copy<array=t>") {
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < m; j++)
      t[j] = a[i][j] + 1;
    for (long j = 0; j < m; j++)
      b[0][j] = b[0][j] / 2 + t[j];
  }
}

// The write interferes with the read across k, so the copy moves inside it.
// CHECK-LABEL: in elimination: {{.*}}copied 'a' before i
// CHECK: for (k = 0;
// CHECK-NEXT: copy a_copy[{{.*}}] = a[j][k];
KERNEL(elimination, "weft-array-copy") {
  for (long k = 0; k < n; k++)
    for (long i = k + 1; i < n; i++)
      for (long j = k + 1; j < n; j++)
        a[j][i] -= b[k][i] * a[j][k];
}

// CHECK-LABEL: in elimination_outside: did not array-copy: the buffer would miss the
KERNEL(elimination_outside, "weft-array-copy<array=a;loop=k;group=0>") {
  for (long k = 0; k < n; k++)
    for (long i = k + 1; i < n; i++)
      for (long j = k + 1; j < n; j++)
        a[j][i] -= b[k][i] * a[j][k];
}
