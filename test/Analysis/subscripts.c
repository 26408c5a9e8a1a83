// RUN: %emit-ir %s > %t.ll
// RUN: %opt -passes='mem2reg,print<weft-subscripts>' -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: %opt -passes='function(mem2reg),print<weft-subscripts;json>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=JSON
double a[1000], m[100][100], t[9][9][9], total;
int to[100];
int pick(int);

void linear(long n, double v[restrict n][n]) {
  for (int i = 1; i < 9; i++)
    for (int j = 0; j < 9; j++) {
      v[i][j] = v[i - 1][j];
      m[i][i] = t[j][2 * i][0];
    }
}

void nonlinear(int n) {
  for (int i = 0; i < 9; i++)
    for (int j = 0; j < 9; j++)
      total = a[i * j] + a[i + n] + m[i][to[j]] + a[pick(i)];
}

void stepping(double *p, double *end) {
  for (; p != end; p++)
    if (*p < 0) *p = 0;
}

// CHECK: Subscripts in
// CHECK-NEXT: references: 11
// CHECK-NEXT: coupled: 1 (9%)
// CHECK-NEXT: unit stride: 5 (45%)
// CHECK-NEXT: dimensions: 11
// CHECK-NEXT: one: 6
// CHECK-NEXT: two: 4
// CHECK-NEXT: three: 1
// CHECK: linear: 7
// CHECK-NEXT: partially linear: 1
// CHECK-NEXT: nonlinear: 3
// CHECK: unknown symbol: 1
// CHECK-NEXT: subscripted subscript: 1
// CHECK-NEXT: call: 1
// CHECK-NEXT: product of indices: 1
// CHECK-NEXT: other: 0
// CHECK: zero: 12
// CHECK-NEXT: plus or minus one: 11
// CHECK-NEXT: other: 1
// CHECK: nests: 3
// CHECK-NEXT: modelled: 2
// CHECK-NEXT: static control: 1
// CHECK-NOT: Subscripts in
// JSON: "linearity":{"linear":7,"nonlinear":3,"partially_linear":1,"total":11}
