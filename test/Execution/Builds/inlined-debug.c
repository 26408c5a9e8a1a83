// Under -g the inliner gives each inlined loop metadata of its own; without it, calls share that.
// Neither may decide which nests are transformed.
//
// DEFINE: %{cc} = %clang -O3 -march=x86-64-v3 %weft -c %s
// RUN: %{cc} -o %t.o && llvm-objcopy -O binary --only-section=.text %t.o %t.text
// RUN: %{cc} -g -Rpass=weft -Rpass-missed=weft -fno-caret-diagnostics -o %t.g.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=remark
// RUN: llvm-objcopy -O binary --only-section=.text %t.g.o %t.g.text && cmp %t.text %t.g.text

// One remark for each call. The copy that unswitching makes for p <= 0 gets none.
// CHECK-COUNT-2: :[[@LINE+3]]:3: remark: {{.*}}vectorized
static inline __attribute__((always_inline)) void scale(int n, int m, int p, double *restrict c,
                                                        const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < p; k++)
        sum += a[k * n + i] * b[j * n + i];
      c[j * n + i] = sum + a[j * n + i];
    }
}

// The second call loses its innermost loop to unrolling.
void twice(int n, int m, int p, double *c, double *a, double *b) {
  scale(n, m, p, c, a, b);
  __asm__ volatile("" ::: "memory");
  scale(n, m, 2, a, c, b);
}
