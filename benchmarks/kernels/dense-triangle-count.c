// Graphs: the triangles through each node, from an adjacency matrix of bytes.
#include "case.h"

void count_triangles(int n, const unsigned char *edge, int *triangles);

#ifdef KERNEL
void count_triangles(int n, const unsigned char *edge, int *triangles) {
  for (int u = 0; u < n; u++) {
    int count = 0;
    for (int v = 0; v < n; v++)
      for (int w = 0; w < n; w++)
        count += edge[u * n + v] & edge[v * n + w] & edge[w * n + u];
    triangles[u] = count / 2;
  }
}
#else
static void run_case(void) {
  int n = SIZE(17, 201, 701);
  uint8_t *edge = array_u8(n * n);
  int *triangles = array_i32(n);
  for (int u = 0; u < n; u++)
    for (int v = 0; v <= u; v++)
      edge[u * n + v] = edge[v * n + u] = u != v && random_u32() % 8 == 0;
  TIMED(count_triangles(n, edge, triangles));
}
#endif
