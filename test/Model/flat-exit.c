// What a flat loop leaves behind is its last value, also once the loop has been cut into rows.
// RUN: %clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=mem2reg,simplifycfg,weft -weft-eager %t.ll -o %t.bc
// RUN: %clang %t.bc -o %t && %t | FileCheck %s
// CHECK: 2040 2040
#include <stdio.h>

double a[64 * 256], b[64 * 256];
long sums[8][8];

void sweep(long steps, long n) {
  for (long t = 0; t < steps; t++) {
    for (long i = 0; i < n; i++)
      for (long j = 0; j < 256; j++)
        b[i * 256 + j] = a[i * 256 + j] + 1;
    long last, p = 0;
    do {
      last = (unsigned char)p;
      a[p] = b[p] * 0.5 + last;
    } while (++p < n * 256);
    for (long i = 0; i < steps; i++)
      for (long j = 0; j < steps; j++)
        sums[i][j] += last;
  }
}

int main(void) {
  sweep(8, 64);
  printf("%ld %ld\n", sums[0][0], sums[3][5]);
}
