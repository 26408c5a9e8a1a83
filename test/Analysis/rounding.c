// On AArch64, LLVM's vectorizer splits the fused multiply-adds of a sum, which changes its bits.
// DEFINE: %{cc} = %clang -O3 --target=aarch64-linux-gnu %weft -Rpass=weft -Rpass-missed=weft \
// DEFINE:   -fno-caret-diagnostics -S -emit-llvm %s
// RUN: %{cc} -o %t.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,FUSED
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: %{cc} -ffp-contract=off -o /dev/null 2>&1 | FileCheck %s --check-prefixes=CHECK,SETTLED
// RUN: %weft-cc %s 2>&1 | FileCheck %s --check-prefixes=CHECK,SETTLED

void dots(int n, const float *a, const float *b, float *c) {
  // FUSED: :[[@LINE+2]]:3: remark: left alone: {{.*}}-ffp-contract=off
  // SETTLED: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[j * n + k];
      c[i * n + j] = sum;
    }
}

// The sum runs along an outer loop, so it stays fused in the original, and must in the new loops.
// IR-LABEL: define {{.*}} @columns.weft
// IR-NOT: call {{.*}} @llvm.vector.reduce.fadd
__attribute__((annotate("weft: interchange")))
void columns(long n, const float *restrict a, const float *restrict x, float *restrict y) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long j = 0; j < n; j++)
    for (long i = 0; i < n; i++)
      y[i] += a[i * n + j] * x[j];
}
