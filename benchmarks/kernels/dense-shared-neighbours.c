// The Jaccard similarity of every two vertices, from an adjacency matrix of bytes.
#include "case.h"

void similarity(int n, const unsigned char *edge, float *score);

#ifdef KERNEL
void similarity(int n, const unsigned char *edge, float *score) {
  for (int u = 0; u < n; u++)
    for (int v = 0; v < u; v++) {
      int both = 0, either = 0;
      for (int w = 0; w < n; w++) {
        both += edge[u * n + w] & edge[v * n + w];
        either += edge[u * n + w] | edge[v * n + w];
      }
      score[u * n + v] = either ? (float)both / either : 0;
    }
}
#else
static void run_case(void) {
  int n = SIZE(17, 251, 1301);
  unsigned char *edge = array_u8(n * n);
  for (int i = 0; i < n * n; i++)
    edge[i] = edge[i] < 20;
  float *score = array_f32(n * n);
  TIMED(similarity(n, edge, score));
}
#endif
