// RUN: %emit-ir -ffp-contract=off %s > %t.ll
// RUN: %opt -passes='mem2reg,print<weft-recurrences>' -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: %opt -passes='mem2reg,print<weft-recurrences;json>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=JSON

// CHECK-LABEL: 'checksum'
// CHECK: critical cycle: 1.00 cycles per iteration
unsigned char checksum(unsigned char *p, unsigned char *end) {
  unsigned char s = 0;
  while (p != end) s ^= *p++;
  return s;
}

// CHECK-LABEL: 'k_inside'
// CHECK-NEXT: loop k at {{.*}}: 3.00 cycles per iteration, bound by latency
// CHECK: fadd at [[@LINE+4]]:{{.*}}: latency 3
// JSON: "function":"k_inside","loops":[{"column":5,"cycles":3,"limit":"latency"
void k_inside(int n, double *restrict C, double *A, double B[][n]) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++) C[j] += A[j] * B[j][k];
}

// CHECK-LABEL: 'k_inside_may_alias'
// CHECK-NEXT: loop k at {{.*}}: 11.00 cycles per iteration, bound by latency
// CHECK: load at {{.*}}: latency 8, store-to-load, from 1 iteration back
// CHECK-NEXT: fadd
// CHECK-NEXT: store
void k_inside_may_alias(int n, double *C, double *A, double B[][n]) {
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++) C[j] += A[j] * B[j][k];
}

// CHECK-LABEL: 'j_inside'
// CHECK-NEXT: loop j at {{.*}}, bound by throughput
// CHECK: critical cycle: 1.00 cycles per iteration
// CHECK-NOT: fadd
void j_inside(int n, double *restrict C, double *A, double B[][n]) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++) C[j] += A[j] * B[j][k];
}

// CHECK-LABEL: 'four_apart'
// CHECK: critical cycle: 5.25 cycles per iteration
// CHECK-NEXT: store-to-load, from 4 iterations back
void four_apart(int n, double *a) {
  for (int i = 4; i < n; i++) a[i] = 1 / a[i - 4];
}

// No value flows from the load to the store.
// CHECK-LABEL: 'decides_store'
// CHECK: store at {{.*}}, control dependence
void decides_store(int n, int *a) {
  for (int i = 1; i < n; i++)
    if (a[i - 1] > 0) a[i] = 7;
}

// CHECK-LABEL: 'list_length'
// CHECK-NEXT: 5.00 cycles per iteration, bound by latency
int list_length(void **node) {
  int length = 0;
  for (; node; node = *node) length++;
  return length;
}
