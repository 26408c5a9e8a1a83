// With a profile, nests that hardly run cost no compile time and no code.
// REQUIRES: x86-64-v3
// RUN: %clang -O3 -fprofile-generate %s -o %t && env LLVM_PROFILE_FILE=%t.raw %t
// RUN: llvm-profdata merge %t.raw -o %t.profile
// RUN: %weft-cc -fprofile-use=%t.profile %s 2>&1 | FileCheck %s
#include <stdlib.h>

void transposes(int n, double a[n][n], double b[n][n], int is_rare) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = b[j][i];
  if (!is_rare) return;
  // CHECK: :[[@LINE+1]]:3: remark: left alone: the profile shows that it hardly runs
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[i][j] = a[j][i];
}

int main(int argc, char **argv) {
  void (*volatile call)(int, double (*)[], double (*)[], int) = transposes;
  call(500, calloc(500 * 500, sizeof(double)), calloc(500 * 500, sizeof(double)), argc > 1);
}
