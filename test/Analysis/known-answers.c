// RUN: %emit-ir %s > %t.ll
// RUN: %opt -passes='mem2reg,print<weft-deps;cleared>' -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: %opt -passes='mem2reg,print<weft-deps;stop=gcd>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=GCD
// RUN: %opt -passes='mem2reg,print<weft-deps;stop=banerjee>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=BANERJEE
double a[1000], b[1000], c[1000], d[1000], A[100][100];

// CHECK-LABEL: 'strides_meet'
void strides_meet(void) {
  for (int i = 2; i < 100; i++) {
    // CHECK: flow on 'a' from [[@LINE+3]]:14 to [[@LINE+4]]:12, carried by i, distance (1), direction (<), precise, by isl
    // CHECK-NEXT: flow on 'a' from [[@LINE+2]]:14 to [[@LINE+3]]:12, loop-independent, distance (0), direction (=), precise
    // CHECK-NEXT: anti on 'a' from [[@LINE+2]]:12 to [[@LINE+1]]:14, carried by i, direction (<), precise
    a[2 * i] = b[i];
    d[i] = a[3 * i - 5];
  }
}

// CHECK-LABEL: 'even_and_odd'
// CHECK: no dependences
// CHECK: cleared 'a' at [[@LINE+6]]:44 and [[@LINE+6]]:42, by gcd
// CHECK: loop i at {{.*}}: parallel{{$}}
// GCD-LABEL: 'even_and_odd'
// GCD-NOT: flow
// GCD: cleared 'a' {{.*}} by gcd
void even_and_odd(void) {
  for (int i = 0; i < 100; i++) a[2 * i] = a[2 * i + 1];
}

// CHECK-LABEL: 'far_apart'
// CHECK: no dependences
// CHECK-NEXT: cleared 'a' {{.*}} by banerjee
// GCD-LABEL: 'far_apart'
// GCD: flow on 'a' {{.*}}, carried by i, direction (<), possible, by gcd
// BANERJEE-LABEL: 'far_apart'
// BANERJEE-NEXT: nest
// BANERJEE-NEXT: no dependences
void far_apart(double *a) {
  for (int i = 1; i <= 9; i++) a[i] = a[i - 100];
}

// CHECK-LABEL: 'same_iteration'
// CHECK: flow on 'a' {{.*}}, loop-independent, distance (0), direction (=), precise
// CHECK: loop i at {{.*}}: parallel{{$}}
void same_iteration(void) {
  for (int i = 1; i < 100; i++) {
    a[i] = b[i] + c[i];
    d[i] = a[i];
  }
}

// CHECK-LABEL: 'next_iteration'
// CHECK: flow on 'a' {{.*}}, carried by i, distance (1), direction (<), precise
// CHECK: loop i at {{.*}}: serial because of the flow dependence on 'a' from [[@LINE+3]]:10 to [[@LINE+4]]:12
void next_iteration(void) {
  for (int i = 1; i < 100; i++) {
    a[i] = b[i] + c[i];
    d[i] = a[i - 1];
  }
}

// CHECK-LABEL: 'wavefront'
// CHECK: flow on 'A' {{.*}}, carried by j, distance (1, 0), direction (<, =), precise
// CHECK-NEXT: flow on 'A' {{.*}}, carried by k, distance (0, 1), direction (=, <), precise
void wavefront(void) {
  for (int j = 1; j < 100; j++)
    for (int k = 1; k < 100; k++) A[j][k] = A[j - 1][k] + A[j][k - 1];
}

// CHECK-LABEL: 'above_right'
// CHECK: flow on 'A' {{.*}}, carried by i, distance (1, -1), direction (<, >), precise
// CHECK: loop i at {{.*}}: serial
// CHECK-NEXT: loop j at {{.*}}: parallel{{$}}
// BANERJEE-LABEL: 'above_right'
// BANERJEE: flow on 'A' {{.*}}, carried by i, direction (<, >), possible, by banerjee
void above_right(long n, double A[n][n]) {
  for (long i = 1; i < n; i++)
    for (long j = 0; j < n - 1; j++) A[i][j] = A[i - 1][j + 1];
}

// CHECK-LABEL: 'coupled'
// CHECK: no dependences
void coupled(void) {
  for (int i = 0; i < 98; i++) A[i][i] = A[i + 1][i + 2];
}

// Only isl sees that the two triangles do not meet.
// CHECK-LABEL: 'triangles'
// CHECK: no dependences
// CHECK-NEXT: cleared 'A' {{.*}} by isl
// BANERJEE-LABEL: 'triangles'
// BANERJEE: possible, by banerjee
void triangles(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++) A[i][j] = A[j][i];
}

// CHECK-LABEL: 'counts_down'
// CHECK: anti on 'a' {{.*}}, carried by i, distance (2), direction (<), precise
void counts_down(void) {
  for (int i = 99; i >= 2; i--) a[i] = a[i - 2];
}

// The products of these coefficients and bounds come near the end of 64 bits.
// CHECK-LABEL: 'huge_coefficients'
// CHECK: flow on 'p' {{.*}}, carried by i, direction (<), precise
void huge_coefficients(char *p) {
  for (long i = 0; i < 4000000000; i++) p[16777213 * i] = p[16777199 * i];
}
