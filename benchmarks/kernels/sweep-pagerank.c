// Graphs: power iterations of PageRank on a dense matrix of outgoing links.
#include "case.h"

void rank_pages(int rounds, int n, const double *link, double *rank, double *next);

#ifdef KERNEL
void rank_pages(int rounds, int n, const double *link, double *rank, double *next) {
  for (int round = 0; round < rounds; round++) {
    for (int page = 0; page < n; page++) {
      double inflow = 0;
      for (int source = 0; source < n; source++)
        inflow += link[source * n + page] * rank[source];
      next[page] = 0.15 / n + 0.85 * inflow;
    }
    for (int page = 0; page < n; page++)
      rank[page] = next[page];
  }
}
#else
static void run_case(void) {
  int rounds = SIZE(3, 10, 12), n = SIZE(17, 251, 2003);
  double *link = array_f64(n * n), *rank = array_f64(n), *next = array_f64(n);
  for (int i = 0; i < n * n; i++)
    link[i] *= 2.0 / n;
  TIMED(rank_pages(rounds, n, link, rank, next));
}
#endif
