// RUN: %emit-ir %s | %remarks -passes='mem2reg,weft-parallelize<loop=L0>' 2>&1 | FileCheck %s

void rows(long n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: ran i on threads
  for (long i = 0; i < n; i++)
    for (long j = 1; j < n; j++)
      a[i][j] += a[i][j - 1];
}

void reads_above(long n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'a' {{.*}} at distance (1, 0)
  for (long i = 1; i < n; i++)
    for (long j = 0; j < n; j++)
      a[i][j] += a[i - 1][j];
}

void integer_sum(long n, int *a, int *sum) {
  // CHECK: :[[@LINE+1]]:3: ran i on threads
  for (long i = 0; i < n; i++)
    *sum += a[i];
}

void floating_sum(long n, float *a, float *sum) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'sum'
  for (long i = 0; i < n; i++)
    *sum += a[i];
}

void reassociated_sum(long n, float *a, float *sum) {
#pragma clang fp reassociate(on)
#pragma float_control(precise, off)
  // CHECK: :[[@LINE+1]]:3: ran i on threads
  for (long i = 0; i < n; i++)
    *sum += a[i];
}

void partial_sums_are_read(long n, int *a, int *sum) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'sum'
  for (long i = 0; i < n; i++)
    a[i] = *sum += a[i];
}

void maximum(long n, float *a, float *best) {
  // CHECK: :[[@LINE+1]]:3: ran i on threads
  for (long i = 0; i < n; i++) {
    float x = a[i];
    if (x > *best)
      *best = x;
  }
}

// A NaN replaces the maximum so far, and the next value replaces the NaN.
void maximum_that_forgets(long n, float *a, float *best) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'best'
  for (long i = 0; i < n; i++) {
    float x = a[i];
    if (!(x <= *best))
      *best = x;
  }
}

void scratch(long n, double a[n][n], double *row) {
  // CHECK: :[[@LINE+1]]:3: {{.*}}ran i on threads
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++)
      row[j] = a[i][j];
    for (long j = 0; j < n; j++)
      a[i][j] = row[n - 1 - j];
  }
}

void scratch_with_old_values(long n, double a[n][n], double *row) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'row'
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++)
      a[i][j] += row[n - 1 - j];
    for (long j = 0; j < n; j++)
      row[j] = a[i][j];
  }
}

// Each iteration leaves a cell that no later one writes.
void shrinking_scratch(long n, double a[n][n], double *row) {
  // CHECK: :[[@LINE+1]]:3: did not parallelize{{.*}} on 'row'
  for (long i = 0; i < n; i++) {
    for (long j = i; j < n; j++)
      row[j] = a[i][j];
    for (long j = i; j < n; j++)
      a[i][j] = row[j] * row[i];
  }
}
