// LICM and GVN move cells into registers, and the answers stay those of the source.
// DEFINE: %{check} = -g -fno-unroll-loops -fno-vectorize -S -emit-llvm -o - %s | %opt -passes='print<weft-deps>' -disable-output 2>&1 | FileCheck %s
// RUN: %clang -O1 %{check}
// RUN: %clang -O3 %{check}

// CHECK-LABEL: 'wavefront'
// CHECK-DAG: flow on 'A' {{.*}}, carried by j, distance (1, 0), direction (<, =), precise
// CHECK-DAG: flow on 'A' {{.*}}, carried by k, distance (0, 1), direction (=, <), precise
void wavefront(long n, double A[n][n]) {
  for (long j = 1; j < n; j++)
    for (long k = 1; k < n; k++) A[j][k] = A[j - 1][k] + A[j][k - 1];
}

// CHECK-LABEL: 'product'
// CHECK: loop i at {{.*}}: parallel{{$}}
// CHECK-NEXT: loop j at {{.*}}: parallel{{$}}
// CHECK-NEXT: loop k at {{.*}}: parallel with reduction(+: {{.*}}){{$}}
void product(long n, int c[restrict n][n], int a[restrict n][n], int b[restrict n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++) c[i][j] += a[i][k] * b[k][j];
}

// CHECK-LABEL: 'all_but_last'
// CHECK: loop i at {{.*}}: serial
int all_but_last(long n, int *a, int *restrict total) {
  int sum = 0, before = 0;
  for (long i = 0; i < n; i++) before = sum, sum += a[i];
  *total = sum;
  return before;
}
