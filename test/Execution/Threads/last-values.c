// Only the thread with the last iteration writes the real cells of a scratch array.
//
// RUN: %clang -O2 %weft -mllvm -weft-eager -Rpass=weft -fopenmp -fsanitize=thread %s -o %t 2>&1 \
// RUN:   | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 OMP_TOOL_LIBRARIES=%archer \
// RUN:   TSAN_OPTIONS=ignore_noninstrumented_modules=1 setarch -R %t

__attribute__((noinline, annotate("weft: parallelize<loop=L0>"))) void
keep_last_row(int n, double a[n][n], double *row) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}on threads
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      row[j] = a[i][j] += i;
}

int main(int argc, char **argv) {
  static double a[60][60], row[60];
  keep_last_row(59 + argc, a, row);
  return row[7] != 59;
}
