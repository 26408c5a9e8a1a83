// Sends each sample down a decision tree until it reaches a leaf.
#include "case.h"

typedef struct {
  int feature, left, right;
  float threshold;
} Node;

void classify(const Node *tree, int samples, int features, const float *x, int *leaf);

#ifdef KERNEL
void classify(const Node *tree, int samples, int features, const float *x, int *leaf) {
  for (int s = 0; s < samples; s++) {
    int at = 0;
    while (tree[at].feature >= 0)
      at = x[s * features + tree[at].feature] < tree[at].threshold ? tree[at].left : tree[at].right;
    leaf[s] = at;
  }
}
#else
static void run_case(void) {
  int nodes = SIZE(31, 20001, 3000001), samples = SIZE(13, 4001, 400009), features = 32;
  Node *tree = track(malloc(nodes * sizeof(Node)), nodes * sizeof(Node));
  for (int i = 0; i < nodes; i++) {
    int feature = 2 * i + 2 < nodes ? (int)(random_u32() % features) : -1;
    tree[i] = (Node){feature, 2 * i + 1, 2 * i + 2, 0.4 + 0.2 * random_unit()};
  }
  float *x = array_f32(samples * features);
  int *leaf = array_i32(samples);
  TIMED(classify(tree, samples, features, x, leaf));
}
#endif
