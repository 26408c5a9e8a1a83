// RUN: %emit-ir %s | %remarks -passes='mem2reg,weft-parallelize<loop=L1;around=L0>' 2>&1 \
// RUN:   | FileCheck %s

void columns(long n, double a[n][n], double b[n][n]) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}ran j on threads across all of i
  for (long i = 1; i < n; i++) {
    for (long j = 0; j < n; j++)
      a[i][j] += b[i - 1][j];
    for (long k = 0; k < n; k++)
      b[i][k] *= a[i][k];
  }
}

void reads_next_column(long n, double a[n][n], double b[n][n]) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'b'
  for (long i = 1; i < n; i++) {
    for (long j = 0; j < n - 1; j++)
      a[i][j] += b[i - 1][j + 1];
    for (long k = 0; k < n; k++)
      b[i][k] *= a[i][k];
  }
}

void statement_between(long n, double a[n][n], double *t) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize: statement S1 lies in no loop like L1
  for (long i = 1; i < n; i++) {
    for (long j = 0; j < n; j++)
      a[i][j] += a[i - 1][j];
    t[i] = 1;
  }
}

// Threads would meet the two zeros in another order.
void maximum(long n, double a[n][n], double *best) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'best'
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      double x = a[i][j];
      if (x > *best)
        *best = x;
    }
}
