// RUN: %clangxx -O0 -ffp-contract=off %s -o %t.plain && %t.plain > %t.expected
// RUN: %clangxx -O3 -ffp-contract=off %weft -mllvm -weft-count=weft_runs -Rpass=weft \
// RUN:   -mllvm -weft-eager -Rpass-missed=weft -fno-caret-diagnostics %s -o %t 2>&1 | FileCheck %s
// RUN: %t 2> %t.runs | diff %t.expected -
// RUN: FileCheck %s --check-prefix=RUNS < %t.runs
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

#define PLAN(steps) __attribute__((noinline, annotate("weft: " steps)))

extern "C" {
volatile long weft_runs;
}
using Row = std::vector<double>;
using Rows = std::vector<Row>;

PLAN("unroll-jam<loop=L0;factor=4>") void own_lengths(const Rows &a, const Row &x, Row &y) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}jammed
  for (size_t i = 0; i < a.size(); i++)
    for (size_t j = 0; j < a[i].size(); j++)
      y[i] += a[i][j] * x[j];
}

PLAN("interchange<order=L1:L0>") void range_for(Rows &a) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (Row &row : a)
    for (double &cell : row)
      cell = cell * 0.5 + 1;
}

PLAN("interchange<order=L1:L0>") void some_lengths(const Rows &a, const Row &x, Row &y) {
  // CHECK: :[[@LINE+1]]:3: remark: did not interchange: the trip count
  for (size_t i = 0; i < y.size(); i++)
    if (x[i] > 0)
      for (size_t j = 0; j < a[i].size(); j++)
        y[i] += a[i][j];
}

// LLVM passes each row's pointer on to the next iteration.
PLAN("interchange<order=L1:L0>") void previous_row(Rows &a, size_t n) {
  // CHECK: :[[@LINE+1]]:3: remark: interchanged
  for (size_t i = 1; i < n; i++)
    for (size_t j = 0; j < n; j++)
      a[i][j] += a[i - 1][j];
}

PLAN("tile<loops=L1;sizes=4>") void swapped(int steps, int n, Row &u, Row &v) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}tiled
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      v[i] = 0.3 * (u[i - 1] + u[i] + u[i + 1]);
    u.swap(v);
  }
}

PLAN("tile<loops=L1;sizes=4>") void sometimes_swapped(int steps, int n, Row &u, Row &v) {
  // CHECK: :[[@LINE+1]]:3: remark: did not tile: {{.*}}pointer
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++)
      v[i] = 0.3 * (u[i - 1] + u[i] + u[i + 1]);
    if (v[1] > 3)
      u.swap(v);
  }
}

static void show(const char *label, const Rows &rows) {
  double sum = 0;
  for (const Row &row : rows)
    sum = std::accumulate(row.begin(), row.end(), sum, [](double s, double x) { return s * 0.99 + x; });
  printf("%s %a\n", label, sum);
  fprintf(stderr, "%s %ld\n", label, weft_runs);
  weft_runs = 0;
}

__attribute__((noinline)) void algorithms(Rows &a, const Rows &b, Rows &c, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: {{.*}}vectorized
  for (int i = 0; i < n; i++) {
    std::fill(a[i].begin(), a[i].end(), 0.5);
    for (int k = 0; k < n; k++)
      std::transform(a[i].begin(), a[i].end(), b[k].begin(), a[i].begin(),
                     [&](double sum, double x) { return sum + b[i][k] * x; });
    std::copy(a[i].begin(), a[i].end(), c[i].begin());
  }
}

int main(int argc, char **) {
  int n = 29 + argc;
  Row x(n), y(n);
  std::iota(x.begin(), x.end(), -3);
  Rows a(n, x);
  own_lengths(a, x, y), range_for(a), previous_row(a, n);
  // RUNS: even 3
  show("even", {y, a[n - 1]});

  Rows b(n, x), c(n, y);
  algorithms(b, a, c, n);
  // RUNS: algorithms 1
  show("algorithms", c);

  a[7].pop_back();
  own_lengths(a, x, y), range_for(a), some_lengths(a, x, y);
  // RUNS: jagged 0
  show("jagged", {y, a[7], a[8]});

  for (int steps : {1, 2, 5}) {
    swapped(steps, n, x, y);
    // RUNS-COUNT-3: swapped 1
    show("swapped", {x, y});
  }
  swapped(3, n, x, x), sometimes_swapped(4, n, x, y);
  // RUNS: same 0
  show("same", {x, y});
}
