// The cells that a nest surely reads may form a set that only a search for integers describes.
// Subtracting it takes isl minutes.
// RUN: %emit-ir %s | %bare-opt -passes=mem2reg \
// RUN:   | timeout 60 %remarks -weft-eager -passes=weft-interchange 2>&1 | FileCheck %s

// CHECK: remark: {{.*}}interchange
void lowest(long n, long m, float *restrict low, float (*restrict a)[47][115]) {
  for (long i = 1; i < m; i += 3) {
    for (long j = n - 1; j >= i + 1; j--)
      for (long k = n - 1; k >= 0; k--)
        if (a[j][i][k] < low[i])
          low[i] = a[j][i][k];
    for (long j = n - 2; j >= 1; j--)
      for (long k = 1; k < n; k++)
        low[i] += a[j][i][k];
  }
}
