// Cheapest bracketing of a chain of products: each cell reads its row and its column.
#include "case.h"

void bracket(int n, const int *extent, int cost[n][n]);

#ifdef KERNEL
void bracket(int n, const int *extent, int cost[n][n]) {
  for (int i = 0; i < n; i++)
    cost[i][i] = 0;
  for (int span = 1; span < n; span++)
    for (int first = 0; first + span < n; first++) {
      int last = first + span, best = 1 << 30;
      for (int cut = first; cut < last; cut++) {
        int total = cost[first][cut] + cost[cut + 1][last] +
                    extent[first] * extent[cut + 1] * extent[last + 1];
        if (total < best)
          best = total;
      }
      cost[first][last] = best;
    }
}
#else
static void run_case(void) {
  int n = SIZE(17, 251, 1103);
  int *extent = array_i32(n + 1);
  void *cost = array_i32(n * n);
  TIMED(bracket(n, extent, cost));
}
#endif
