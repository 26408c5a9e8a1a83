// RUN: %emit-ir %s | %remarks -passes='mem2reg,weft-parallelize<loop=L0;wavefront=64>' 2>&1 \
// RUN:   | FileCheck %s
// RUN: %emit-ir %s | %remarks 2>&1 \
// RUN:   -passes='mem2reg,weft-skew<loop=L1;by=L0;factor=1>,weft-parallelize<loop=L0;wavefront=64>' \
// RUN:   | FileCheck %s --check-prefix=SKEWED

// SKEWED-COUNT-2: ran i on threads as a wavefront

void reads_above_left(long n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: ran i on threads as a wavefront
  for (long i = 1; i < n; i++)
    for (long j = 1; j < n; j++)
      a[i][j] = a[i - 1][j - 1] + a[i][j - 1];
}

void reads_above_right(long n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} at distance (1, -1)
  for (long i = 1; i < n; i++)
    for (long j = 1; j < n - 1; j++)
      a[i][j] = a[i - 1][j + 1] + a[i][j - 1];
}
