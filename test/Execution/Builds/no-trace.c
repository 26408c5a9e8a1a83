// Where Weft transforms nothing, the object file is that of plain clang, at whichever stage it
// gave up. One build cannot allocate, so it drops a function that it has already emitted.
//
// DEFINE: %{flags} = -O3
// DEFINE: %{check} = %clang -march=x86-64-v3 %{flags} -c %s -o %t.plain.o \
// DEFINE:   && %clang -march=x86-64-v3 %{flags} %weft -Rpass=weft -Rpass-missed=weft -c %s -o %t.o 2> %t.log \
// DEFINE:   && cmp %t.plain.o %t.o && FileCheck %s --implicit-check-not=-Rpass=weft < %t.log
// REDEFINE: %{flags} = -O3 -g
// RUN: %{check}
// REDEFINE: %{flags} = -O2 -g -ffreestanding -DBUFFER
// RUN: %{check}
// REDEFINE: %{flags} = -O3
// RUN: %{check}
void unknown(void);

void calls(int n, double *a) {
  // CHECK: :[[@LINE+1]]:3: remark:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[j * n + i] += 1, unknown();
}

void already_good(int n, double *restrict a) {
  // CHECK: :[[@LINE+1]]:3: remark:
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i * n + j] += 1;
}

__attribute__((annotate("weft: interchange"))) void illegal(int n, double *a) {
  // CHECK: :[[@LINE+1]]:3: remark:
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n - 1; j++) a[i * n + j] = a[(i - 1) * n + j + 1];
}

#ifdef BUFFER
__attribute__((annotate("weft: interchange"))) void needs_table(int n, double **rows) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) rows[i][j] += 1;
}
#endif
