// The new loops are a function of their own, behind a guard, with the original as the fallback.
// RUN: %clang -O2 -Xclang -disable-llvm-passes -march=x86-64-v3 -g -S -emit-llvm %s -o - \
// RUN:   | %opt -passes='mem2reg,weft-interchange<order=j:i>,weft-array-copy<array=b>' -S \
// RUN:   | FileCheck %s

void add_column(long n, double a[n][n], double b[n][n]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      a[j][i] += b[i][0];
}

// CHECK-LABEL: define {{.*}} @add_column(
// CHECK: [[RAN:%.+]] = call i1 @add_column.weft
// CHECK-NEXT: br i1 [[RAN]],
// CHECK: store double

// A failed guard or allocation returns before any store, and the buffer is freed.
// CHECK-LABEL: define internal i1 @add_column.weft
// CHECK-DAG: call ptr @malloc(
// CHECK-DAG: call void @free(
// Positions and alias tags survive.
// CHECK-DAG: store double {{.*}} !dbg !{{[0-9]+}}, !tbaa
// CHECK-DAG: !DILocation(line: 9,
