// The guard measures an array whose cells have gaps without writing the gaps as divisions, which
// takes isl minutes.
// RUN: %weft-cc -mllvm -weft-eager %s 2>&1 | FileCheck %s
struct Problem {
  long n;
  double (*a)[32][32], (*b)[32];
  float (*c)[32];
};

void strided(struct Problem *p) {
  // CHECK: :[[@LINE+1]]:3: remark:
  for (long i = 0; i < p->n; i++)
    for (long j = 1; j < p->n; j++)
      for (long k = i + 1; k < p->n; k += 3) {
        double old = p->a[3 * k][i][j], scaled = p->b[j][i] * 0.25;
        p->a[3 * k][i][j] = old < scaled ? old : scaled;
        double gap = p->c[k][i] * p->b[j][i] - (p->c[k][i] - p->a[k][i][j]);
        p->b[j][i] = gap * gap;
      }
}
