// Graphs: each node sums its neighbours' feature vectors, over compressed sparse rows.
#include "case.h"

void aggregate(int nodes, int features, const int *first, const int *neighbour, const float *weight,
               const float *in, float *out);

#ifdef KERNEL
void aggregate(int nodes, int features, const int *first, const int *neighbour, const float *weight,
               const float *in, float *out) {
  for (int v = 0; v < nodes; v++)
    for (int f = 0; f < features; f++) {
      float sum = 0;
      for (int e = first[v]; e < first[v + 1]; e++)
        sum += weight[e] * in[neighbour[e] * features + f];
      out[v * features + f] = sum;
    }
}
#else
static void run_case(void) {
  int nodes = SIZE(13, 1001, 50021), features = SIZE(9, 64, 96);
  int *first = array_i32(nodes + 1);
  first[0] = 0;
  for (int v = 0; v < nodes; v++)
    first[v + 1] = first[v] + random_u32() % 32;
  int edges = first[nodes], *neighbour = array_i32(edges);
  for (int e = 0; e < edges; e++)
    neighbour[e] = random_u32() % nodes;
  float *weight = array_f32(edges), *in = array_f32(nodes * features),
        *out = array_f32(nodes * features);
  TIMED(aggregate(nodes, features, first, neighbour, weight, in, out));
}
#endif
