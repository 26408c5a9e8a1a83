// RUN: %weft-cc %s 2>&1 | FileCheck %s --check-prefixes=CHECK,PRAGMA
// The flag marks every loop as the pragma marks one, and does not turn Weft off.
// RUN: %weft-cc -fno-unroll-loops %s 2>&1 | FileCheck %s

void plain(long n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      a[i][j] += 1;
}

void vectorize(long n, double a[n][n]) {
  // CHECK: :[[@LINE+1]]:3: remark: left alone: a pragma {{.*}} (line [[@LINE+3]])
  for (long j = 0; j < n; j++)
#pragma clang loop vectorize(disable)
    for (long i = 0; i < n; i++)
      a[i][j] += 1;
}

void nounroll(long n, double a[n][n]) {
  // PRAGMA: :[[@LINE+1]]:3: remark: left alone: a pragma
  for (long j = 0; j < n; j++)
#pragma nounroll
    for (long i = 0; i < n; i++)
      a[i][j] += 1;
}

// A pragma on an outer loop leaves the nest inside it free.
void outer(long n, double a[n][n]) {
  // CHECK: :[[@LINE+2]]:3: remark: left alone: a pragma
#pragma clang loop distribute(disable)
  for (long step = 0; step < n; step++)
    // CHECK: :[[@LINE+1]]:5: remark: interchanged
    for (long j = 0; j < n; j++)
      for (long i = 0; i < n; i++)
        a[i][j] += 1;
}
