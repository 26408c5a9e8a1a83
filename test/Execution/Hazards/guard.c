// Each kernel is transformed, and then called with arguments that just one part of the guard stops.
#include "hazard.h"

PLAN("interchange") void update(long n, long m, long width, unsigned *a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) a[i * width + j] = a[i * width + j] * 3 + i + 7 * j;
}

PLAN("interchange") void planes(long n, long plane, long width, unsigned *a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      a[i * plane + j * width] = a[i * plane + j * width] * 3 + i + 7 * j;
}

PLAN("interchange") void add(long n, long from, unsigned *a, const unsigned *b) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a[i * n + j] += 3 * b[j * from + i];
}

PLAN("interchange") void by_rows(long n, unsigned **rows) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) rows[i][j] = rows[i][j] * 3 + i;
}

PLAN("interchange") void narrow(long n, unsigned *a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < 40; i++)
    for (long j = 0; j < n; j++) a[i * 300 + 150 + (signed char)j] += i * j + 1;
}

PLAN("interchange") void wrapping(unsigned n, unsigned width, unsigned *a, const unsigned *b) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a[i * n + j] = 1 + b[(unsigned)(i * width + j)];
}

PLAN("interchange") void far_offset(long n, long offset, unsigned *a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++)
      if ((long)((unsigned long)offset + i + j) > 0) a[i * n + j] += i;
}

PLAN("interchange") void in_bytes(long n, long bytes, unsigned *a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a[(i * bytes >> 2) + j] += i;
}

// The width is read only if the inner loop runs.
PLAN("interchange") void late_width(int n, int m, const int *width, int *a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (i + j > m) a[i * *width + j] += i;
}

// The bound that was read before the nest has changed by the time that the nest starts.
PLAN("interchange") void stale_bound(int *n, int *other, int *a) {
  int first = *n;
  *other = 9;
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (int i = 0; i < first; i++)
    for (int j = 0; j < 30; j++) a[i * 64 + j + *n] += i;
}

// Only the first row is read, so the stride may be so large that the extent wraps around.
PLAN("interchange") void add_some(long n, long from, unsigned *a, unsigned *b, const char *use) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a[i * n + j] += use[j] ? b[j * from + i] : 1;
}

int main(void) {
  long n = opaque(20), size = 20000;
  unsigned *a = new_u(size, 1), *rows[20];
#define RUN(call) call, show_u(#call, a, size)
  RUN(update(n, n, n - 1, a));
  RUN(update(n, n, 0, a));
  RUN(update(n, n, -1, a + n));
  RUN(planes(n, 0, 1, a));
  RUN(planes(n, 0, 0, a));
  RUN(add(n, n, a, a + 1));
  RUN(add(n, -1, a, a + n * n + 5));
  RUN(add_some(opaque(17), (1L << 58) - 1, a + 1, a, (char[17]){1}));
  for (int i = 0; i < n; i++) rows[i] = a + i * (n - 1);
  RUN(by_rows(n, rows));
  RUN(narrow(opaque(140), a));
  char *wide = reserve(1UL << 34);
  for (long i = 0; i < 5; i++) protect(wide + 4L * (unsigned)(i * ((1 << 30) - 1)), 16, READ_WRITE);
  RUN(wrapping(5, (1 << 30) - 1, a, (unsigned *)wide));
  RUN(far_offset(n, INT64_MAX - 5, a));
  RUN(in_bytes(n, 4 * n + 2, a));
  RUN(late_width(n, 2 * n, hide(NULL), (int *)block(4)));
  int bound = 4, *counts = block(size * sizeof(int));
  stale_bound(&bound, hide(&bound), counts);
  show_u("stale bound", (unsigned *)counts, size);
}
