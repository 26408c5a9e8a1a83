// RUN: %weft-cc %s 2>&1 | FileCheck %s --implicit-check-not=remark
#define WEFT(text) __attribute__((annotate("weft: " text)))

// CHECK: :[[@LINE+2]]:{{.*}} remark: interchanged to (i, j)
void planned(long n, double a[n][n]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) a[i][j] += 1;
}

// CHECK: :[[@LINE+2]]:{{.*}} remark: left alone: its function is annotated 'weft: off'
WEFT("off") void off(long n, double a[n][n]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) a[i][j] += 1;
}

// It still holds where the function is inlined.
// CHECK: :[[@LINE-5]]:{{.*}} remark: left alone: its function is annotated 'weft: off'
void calls_off(long n, double a[n][n]) { off(n, a); }

// CHECK: :[[@LINE+2]]:{{.*}} remark: tiled (j, i) by 8x24
WEFT("tile<sizes=8:24>") void with_plan(long n, double a[n][n]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) a[i][j] += 1;
}

// A refused step does not stop the others.
// CHECK: :[[@LINE+3]]:{{.*}} remark: did not distribute: loop L0 has only one statement
// CHECK: :[[@LINE+2]]:{{.*}} remark: tiled j by 8
WEFT("distribute, tile<sizes=8>") void partly_met(long n, double a[n][n]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) a[i][j] += 1;
}

// The planner has the nests that the plan does not name.
WEFT("tile<sizes=4:4;nest=2>") void one_nest(long n, double a[n][n], double b[n][n]) {
  // CHECK: :[[@LINE+1]]:{{.*}} remark: interchanged to (i, j)
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) a[i][j] += 1;
  // CHECK: :[[@LINE+1]]:{{.*}} remark: tiled (j, i) by 4x4
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) b[i][j] += 1;
}

// CHECK: :[[@LINE+2]]:{{.*}} remark: left alone: its function is marked optnone
__attribute__((optnone, noinline)) void unoptimized(long n, double a[n][n]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) a[i][j] += 1;
}

// CHECK: :[[@LINE+2]]:{{.*}} remark: left alone: its function is optimized for size
__attribute__((minsize)) void small(long n, double a[n][n]) {
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++) a[i][j] += 1;
}
