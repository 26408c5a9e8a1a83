// The guard may read a value ahead of the nest only if the nest would read it too.
#include "hazard.h"

// With one row the inner loop never runs. The text reads `*rows` after `*width`.
PLAN("interchange") void below_diagonal(const int *rows, const int *width, char *a) {
  int i = 0;
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  do {
    for (int j = 0; j < i; j++) a[i * *width + j] += 3 * j;
  } while (++i < *rows);
}

int main(void) {
  unsigned char *a = new_b(400, 1);
  int one = 1, twenty = 20;
  below_diagonal(hide(&one), hide(NULL), (char *)a);
  below_diagonal(hide(&twenty), hide(&twenty), (char *)a);
  show_b("below diagonal", a, 400);
}
