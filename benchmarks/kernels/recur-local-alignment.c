// Bioinformatics: Smith-Waterman scores with a linear gap cost, and the best of them.
#include "case.h"

void align(int m, const char *query, int n, const char *target, int *score, int *best);

#ifdef KERNEL
static inline int max(int a, int b) { return a > b ? a : b; }

void align(int m, const char *query, int n, const char *target, int *score, int *best) {
  int top = 0;
  for (int i = 1; i <= m; i++)
    for (int j = 1; j <= n; j++) {
      int match = score[(i - 1) * (n + 1) + j - 1] + (query[i - 1] == target[j - 1] ? 2 : -1);
      int gap = max(score[(i - 1) * (n + 1) + j], score[i * (n + 1) + j - 1]) - 2;
      score[i * (n + 1) + j] = max(0, max(match, gap));
      top = max(top, score[i * (n + 1) + j]);
    }
  *best = top;
}
#else
static void run_case(void) {
  int m = SIZE(15, 301, 4001), n = SIZE(21, 453, 7013);
  char *query = (char *)array_u8(m), *target = (char *)array_u8(n);
  for (int i = 0; i < m; i++)
    query[i] = "ACGT"[query[i] & 3];
  for (int j = 0; j < n; j++)
    target[j] = "ACGT"[target[j] & 3];
  int *score = array_i32((m + 1) * (n + 1)), *best = array_i32(1);
  memset(score, 0, sizeof(int) * (m + 1) * (n + 1));
  TIMED(align(m, query, n, target, score, best));
}
#endif
