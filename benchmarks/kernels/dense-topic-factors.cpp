// One multiplicative update of a non-negative factorization, V = W H, for a tall V of low rank.
#include "case.h"

#include <vector>

using Grid = std::vector<float>;

void update(int documents, int words, int topics, const Grid &v, const Grid &w, Grid &h);

#ifdef KERNEL
void update(int documents, int words, int topics, const Grid &v, const Grid &w, Grid &h) {
  Grid fit(documents * words);
  for (int d = 0; d < documents; ++d)
    for (int x = 0; x < words; ++x)
      for (int t = 0; t < topics; ++t)
        fit[d * words + x] += w[d * topics + t] * h[t * words + x];
  for (int t = 0; t < topics; ++t)
    for (int x = 0; x < words; ++x) {
      float above = 0, below = 1e-9f;
      for (int d = 0; d < documents; ++d) {
        above += w[d * topics + t] * v[d * words + x];
        below += w[d * topics + t] * fit[d * words + x];
      }
      h[t * words + x] *= above / below;
    }
}
#else
static Grid random_grid(int cells) {
  Grid grid(cells);
  for (float &cell : grid)
    cell = random_unit();
  track(grid.data(), cells * sizeof(float));
  return grid;
}

static void run_case(void) {
  int documents = SIZE(19, 401, 6001), words = SIZE(13, 101, 701), topics = SIZE(5, 12, 24);
  Grid v = random_grid(documents * words), w = random_grid(documents * topics),
       h = random_grid(topics * words);
  TIMED(update(documents, words, topics, v, w, h));
}
#endif
