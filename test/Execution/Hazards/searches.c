// Searches advance together only while no store of the group can change what one of them reads.
#include "hazard.h"
#include <errno.h>
#include <math.h>

KERNEL void lower_bounds(int n, const unsigned *sorted, int count, const unsigned *keys,
                         unsigned *found) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (int q = 0; q < count; q++) {
    int low = 0, high = n;
    while (low < high) {
      int middle = (low + high) / 2;
      if (sorted[middle] < keys[q])
        low = middle + 1;
      else
        high = middle;
    }
    found[q] = low;
  }
}

typedef struct Node {
  unsigned key;
  const struct Node *left, *right;
} Node;

KERNEL long count_present(const Node *root, const unsigned *first, const unsigned *last) {
  long present = 0;
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (; first != last; first++) {
    const Node *at = root;
    while (at && at->key != *first % 512)
      at = *first % 512 < at->key ? at->left : at->right;
    present += at != 0;
  }
  return present;
}

// Each result is the link that the next search starts along. Before it is stored, that link
// points far outside the array.
KERNEL void follow_links(int count, const unsigned *next, unsigned *last) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (int q = count - 1; q > 0; q--) {
    unsigned at = q;
    while (next[at] != 0)
      at = next[at];
    last[q - 1] = at == q ? 0 : at;
  }
}

KERNEL void escape_times(int count, const float *x, float *size, unsigned *steps) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches in {{[0-9]}} vectors of 8 lanes
  for (int i = 0; i < count; i++) {
    if (x[i] < -0.05f)
      continue;
    float z = 0, c = 0.3f + x[i];
    unsigned step = 0;
    for (; step < 40; step++) {
      if (z > 2)
        break;
      z = step & 1 ? z * z + c : z * z + c / 1.01f;
    }
    size[i] = z;
    steps[i] = step;
  }
}

KERNEL void shrink(int count, double *x) {
  // CHECK: :[[@LINE+1]]:3: remark: interleaved 64 searches [
  for (int i = 0; i < count; i++) {
    double y = x[i] * 1e9;
    do
      y = sqrt(y);
    while (y > 1.001);
    x[i] = y;
  }
}

KERNEL void shrink_and_check(int count, const double *x, unsigned *failed) {
  // CHECK: :[[@LINE+1]]:3: remark: left alone
  for (int i = 0; i < count; i++) {
    double y = x[i] * 1e9;
    errno = 0;
    do
      y = sqrt(y);
    while (y > 1.001);
    failed[i] = errno;
  }
}

KERNEL unsigned continue_from_last(int count, const unsigned *next, const unsigned *keys) {
  unsigned at = 1;
  // CHECK: :[[@LINE+1]]:3: remark: left alone: each search depends on the one before it
  for (int q = 0; q < count; q++)
    do
      at = next[at] % 64;
    while (at > keys[q] % 64 + 60);
  return at;
}

KERNEL void count_chains(int count, const unsigned *next, unsigned *ends) {
  // CHECK: :[[@LINE+1]]:3: remark: left alone: the store to 'ends' has no constant step
  for (int q = 0; q < count; q++) {
    unsigned at = q;
    while (next[at] < at)
      at = next[at];
    ends[at]++;
  }
}

static const Node *tree_of(Node *nodes, int low, int high) {
  if (low >= high)
    return 0;
  int middle = (low + high) / 2;
  nodes[middle] = (Node){3 * middle, tree_of(nodes, low, middle), tree_of(nodes, middle + 1, high)};
  return nodes + middle;
}

int main(void) {
  enum { N = 300 };
  const Node *root = tree_of(block(100 * sizeof(Node)), 0, 100);
  int counts[] = {0, 1, 2, 64, 65, 66, 129, N};
  for (int c = 0; c < COUNT(counts); c++) {
    int count = opaque(counts[c]);
    unsigned *sorted = guarded(N * sizeof *sorted, AT_END), *keys = new_u(N + 1, c);
    for (int i = 0; i < N; i++)
      sorted[i] = i * (UINT32_MAX / N);
    unsigned *outputs[] = {new_u(N, 1), sorted, keys + 1, keys};
    for (int o = 0; o < COUNT(outputs); o++) {
      lower_bounds(N, sorted, count, keys, outputs[o]);
      show_u("found", outputs[o], N);
    }
    keys = new_u(N, c);
    show_int("present", count_present(root, keys, keys + count));

    unsigned *links = guarded(N * sizeof *links, AT_END);
    for (int i = 0; i < count - 1; i++)
      links[i] = 1 << 20;
    follow_links(count, links, links);
    show_u("links", links, N);

    float *size = new_f(N, 2);
    escape_times(count, new_f(N, 3), size, keys);
    show_f("size", size, N);
    show_u("steps", keys, N);

    double *x = new_d(N, 4);
    shrink_and_check(count, x, keys);
    show_u("failed", keys, N);
    errno = 0;
    shrink(count, x);
    show_int("errno", errno);
    show_d("x", x, N);

    for (int i = 0; i < N; i++)
      links[i] = i / 2;
    show_int("at", continue_from_last(count, links, keys));
    count_chains(count, links, links);
    show_u("ends", links, N);
  }
}
