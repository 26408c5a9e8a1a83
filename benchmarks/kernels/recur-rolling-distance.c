// Levenshtein distance in linear memory: two rows of the table, which change places.
#include "case.h"

void distance(int m, int n, const char *s, const char *t, int *above, int *row, int *result);

#ifdef KERNEL
void distance(int m, int n, const char *s, const char *t, int *above, int *row, int *result) {
  for (int j = 0; j <= n; j++)
    above[j] = j;
  for (int i = 1; i <= m; i++) {
    row[0] = i;
    for (int j = 1; j <= n; j++) {
      int gap = (above[j] < row[j - 1] ? above[j] : row[j - 1]) + 1;
      int change = above[j - 1] + (s[i - 1] != t[j - 1]);
      row[j] = gap < change ? gap : change;
    }
    int *spare = above;
    above = row;
    row = spare;
  }
  *result = above[n];
}
#else
static void run_case(void) {
  int m = SIZE(13, 371, 5501), n = SIZE(19, 445, 6303);
  char *text = (char *)array_u8(m + n);
  for (int i = 0; i < m + n; i++)
    text[i] &= 3;
  int *above = array_i32(n + 1), *row = array_i32(n + 1), *result = array_i32(1);
  TIMED(distance(m, n, text, text + m, above, row, result));
}
#endif
