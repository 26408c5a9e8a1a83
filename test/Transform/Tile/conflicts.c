// Rows that may share a cache set are taken no more at a time than the cache has ways.
// RUN: %emit-ir %s | %remarks -passes='mem2reg,weft-tile' 2>&1 | FileCheck %s

void unknown_rows(long n, double a[n][n], double b[n][n]) {
  // CHECK: :[[@LINE+1]]:3: tiled (i, j) by {{[0-9]+}}x8{{$}}
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      a[i][j] = b[j][i];
}

void power_of_two(long n, double a[][1024], double b[][1024]) {
  // CHECK: :[[@LINE+1]]:3: tiled (i, j) by {{[0-9]+}}x8{{$}}
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      a[i][j] = b[j][i];
}

void odd_rows(long n, double a[][1027], double b[][1027]) {
  // CHECK: :[[@LINE+1]]:3: tiled (i, j) by [[SIDE:[0-9]+]]x[[SIDE]]{{$}}
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      a[i][j] = b[j][i];
}

void along_rows(long n, double a[n][n], double *t) {
  // CHECK: :[[@LINE+1]]:3: tiled (i, j) by [[SIDE:[0-9]+]]x[[SIDE]]{{$}}
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      a[i][j] += t[j];
}
