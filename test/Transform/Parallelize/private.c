// Arrays that only look as if each thread could have its own, and wavefronts that would race.
// RUN: %emit-ir %s | %remarks -passes='mem2reg,weft' 2>&1 | FileCheck %s
#define PLAN(steps) __attribute__((annotate("weft: " steps)))

// Along j, every pair of updates runs against the original order.
PLAN("interchange<order=L1:L0>, parallelize<loop=L1>")
void diagonal_sums(long n, int a[n][n], int *sums) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'sums'
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      sums[i + j] += a[i][j];
}

// The rows run against the original order, and a wavefront does not fold partial sums.
PLAN("interchange<order=L1:L0>, parallelize<loop=L1;wavefront=4>")
void diagonal_wavefront(long n, int a[n][n], int *sums) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'sums'
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      sums[i + j] += a[i][j];
}

// Of two equal zeros the first wins, and columns do not come in that order.
PLAN("parallelize<loop=L0:L1>")
void maximum_of_blocks(long n, float a[n][n], float *best) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'best'
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) {
      float x = a[i][j];
      if (x > *best)
        *best = x;
    }
}

PLAN("parallelize<loop=L0>")
void scratch_behind_pointers(long n, double a[n][n], double **rows) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'rows'
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        rows[j][k] = a[i][k] + j;
    for (long j = 0; j < n; j++)
      for (long k = 0; k < n; k++)
        a[i][k] += rows[j][n - 1 - k];
  }
}

PLAN("parallelize<loop=L0>")
void conditional_scratch(long n, double a[n][n], double *row) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'row'
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++)
      if (a[i][j] > 0)
        row[j] = a[i][j];
    for (long j = 0; j < n; j++)
      a[i][j] = row[n - 1 - j];
  }
}

// A NaN is taken, and then replaced by the next value.
PLAN("parallelize<loop=L0>")
void select_that_forgets(long n, float *a, float *best) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'best'
  for (long i = 0; i < n; i++) {
    float x = a[i], old = *best;
    *best = x <= old ? old : x;
  }
}
