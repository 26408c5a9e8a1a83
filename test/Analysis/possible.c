// What the analysis cannot prove, it calls possible or says that it assumes.
// RUN: %emit-ir %s | %opt -passes='mem2reg,print<weft-deps>' -disable-output 2>&1 | FileCheck %s

// CHECK-LABEL: 'may_alias'
// CHECK: anti from 'b' at {{.*}} to 'a' at {{.*}}, in any loop, direction (*), possible if they overlap, by alias
// CHECK: flow from 'a' at {{.*}} to 'b'
// CHECK: loop i at {{.*}}: parallel if there is no overlap of 'a' and 'b'
void may_alias(int n, double *a, double *b) {
  for (int i = 0; i < n; i++) a[i] = b[i];
}

// CHECK-LABEL: 'restricted'
// CHECK: no dependences
void restricted(int n, double *restrict a, double *b) {
  for (int i = 0; i < n; i++) a[i] = b[i];
}

// CHECK-LABEL: 'scatter'
// CHECK: output on 'a' {{.*}}, carried by i, direction (<), possible
// CHECK: loop i at {{.*}}: serial because of the possible output dependence on 'a'
void scatter(int n, double *restrict a, int *restrict to) {
  for (int i = 0; i < n; i++) a[to[i]] = i;
}

// CHECK-LABEL: 'picked_rows'
// CHECK: output on 'a' {{.*}} possible if they overlap
// CHECK: loop i at {{.*}}: parallel if there is no overlap of the rows of 'a'
void picked_rows(int n, double a[restrict][64], int *restrict pick) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 64; j++) a[pick[i]][j] = i;
}

// CHECK-LABEL: 'leading_dimension'
// CHECK: assuming subscripts of 'a' stay within their rows ({{.*}}stride >= m
// CHECK: no dependences
void leading_dimension(long n, long m, long stride, double *a) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) a[i * stride + j] = i;
}

// The end of each row is the start of the next, so i is not parallel.
// CHECK-LABEL: 'runs_into_next_row'
// CHECK: loop i at {{.*}}: serial because of the possible flow dependence on 'a'
void runs_into_next_row(long n, double *a) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < n; j++) a[i * n + j + 1] = a[i * n + j];
}

// CHECK-LABEL: 'calls_out'
// CHECK: not modelled: the call to 'report'
// CHECK: flow from 'a' at {{.*}} to 'report()' at {{.*}}, possible, by alias
// CHECK: loop t at {{.*}}: unknown
// CHECK: flow on 'a' {{.*}}, carried by i, distance (1), direction (<), precise
void report(void);
void calls_out(int n, double *a) {
  for (int t = 0; t < n; t++) {
    for (int i = 1; i < n; i++) a[i] = a[i - 1];
    report();
  }
}

// CHECK-LABEL: 'walks_list'
// CHECK: not modelled
// CHECK: serial because of the flow dependence on 'node'
struct Node { struct Node *next; int value; };
void walks_list(struct Node *node) {
  for (; node; node = node->next) node->value = 0;
}

// CHECK-LABEL: 'swaps_buffers'
// CHECK-NOT: loop t at {{.*}}: parallel
// CHECK: loop i at {{.*}}: parallel if there is no overlap
void swaps_buffers(int n, double *a, double *b) {
  for (int t = 0; t < n; t++) {
    for (int i = 1; i < n; i++) a[i] = b[i - 1];
    double *spare = a;
    a = b, b = spare;
  }
}

// CHECK-LABEL: 'far_apart'
// CHECK-NOT: anti
// CHECK: flow on 'x' from {{.*}}, carried by i, distance (200), direction (<), precise, by isl
// CHECK-NEXT: loop i at {{.*}}: serial because of the flow dependence
void far_apart(int n, double *x) {
  for (int i = 0; i < n; i++) x[i + 200] = x[i];
}

// CHECK-LABEL: 'two_members'
// CHECK: assuming subscripts of '{{.*}}' stay within their rows
// CHECK-NEXT: no dependences
// CHECK-NEXT: loop i at {{.*}}: parallel
struct Signals { double in[500], out[500]; };
void two_members(int n, struct Signals *s) {
  for (int i = 0; i < n; i++) s->out[i] = s->in[i];
}

// CHECK-LABEL: 'never_runs'
// CHECK: no dependences
void never_runs(double *a, double *b) {
  for (int i = 2; i < 4; i++)
    for (int j = i; j < 1; j++) a[j] = b[j];
}
