// Widest path between all pairs of nodes, relaxed in place through one node after another.
#include "case.h"

void widen(int nodes, float *width);

#ifdef KERNEL
void widen(int nodes, float *width) {
  for (int via = 0; via < nodes; via++)
    for (int from = 0; from < nodes; from++)
      for (int to = 0; to < nodes; to++) {
        float first = width[from * nodes + via], second = width[via * nodes + to];
        float through = first < second ? first : second;
        if (through > width[from * nodes + to])
          width[from * nodes + to] = through;
      }
}
#else
static void run_case(void) {
  int nodes = SIZE(17, 181, 641);
  float *width = array_f32(nodes * nodes);
  TIMED(widen(nodes, width));
}
#endif
