// Many independent binary searches in one large sorted array.
#include "case.h"

void lower_bounds(int n, const int *sorted, int queries, const int *keys, int *found);

#ifdef KERNEL
void lower_bounds(int n, const int *sorted, int queries, const int *keys, int *found) {
  for (int q = 0; q < queries; q++) {
    int low = 0, high = n;
    while (low < high) {
      int middle = low + (high - low) / 2;
      if (sorted[middle] < keys[q])
        low = middle + 1;
      else
        high = middle;
    }
    found[q] = low;
  }
}
#else
static void run_case(void) {
  int n = SIZE(19, 150001, 30000001), queries = SIZE(13, 20003, 300007);
  int *sorted = array_i32(n), *keys = array_i32(queries), *found = array_i32(queries);
  for (int i = 0; i < n; i++)
    sorted[i] = 8 * i + sorted[i] % 8;
  for (int q = 0; q < queries; q++)
    keys[q] = random_u32() % (8 * n);
  TIMED(lower_bounds(n, sorted, queries, keys, found));
}
#endif
