// Levenshtein distance between two strings, keeping the full table for a traceback.
#include "case.h"

void edit_table(int m, int n, const char *s, const char *t, int d[m + 1][n + 1]);

#ifdef KERNEL
void edit_table(int m, int n, const char *s, const char *t, int d[m + 1][n + 1]) {
  for (int i = 0; i <= m; i++)
    d[i][0] = i;
  for (int j = 0; j <= n; j++)
    d[0][j] = j;
  for (int i = 1; i <= m; i++)
    for (int j = 1; j <= n; j++) {
      int best = d[i - 1][j - 1] + (s[i - 1] != t[j - 1]);
      if (d[i - 1][j] + 1 < best)
        best = d[i - 1][j] + 1;
      if (d[i][j - 1] + 1 < best)
        best = d[i][j - 1] + 1;
      d[i][j] = best;
    }
}
#else
static char *random_bases(int length) {
  char *text = (char *)array_u8(length);
  for (int i = 0; i < length; i++)
    text[i] = "ACGT"[random_u32() % 4];
  return text;
}

static void run_case(void) {
  int m = SIZE(13, 371, 5501), n = SIZE(19, 445, 6303);
  char *s = random_bases(m), *t = random_bases(n);
  void *d = array_i32((m + 1) * (n + 1));
  TIMED(edit_table(m, n, s, t, d));
}
#endif
