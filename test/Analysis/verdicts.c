// RUN: %emit-ir %s | %opt -passes='mem2reg,print<weft-deps>' -disable-output 2>&1 | FileCheck %s --check-prefixes=CHECK,STRICT
// RUN: %emit-ir -ffast-math %s | %opt -passes='mem2reg,print<weft-deps>' -disable-output 2>&1 | FileCheck %s --check-prefixes=CHECK,FAST
int a[100], b[100], m[100][100], result;
double x[100];

// CHECK-LABEL: 'nested_sum'
// CHECK: flow on 'sum' {{.*}}, carried by i, distance (1), direction (<), precise, by ssa
// CHECK: loop i at {{.*}}: parallel with reduction(+: sum){{$}}
// CHECK: loop j at {{.*}}: parallel with reduction(+: sum){{$}}
int nested_sum(void) {
  int sum = 0;
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100; j++)
      if (m[i][j] > 0) sum += m[i][j];
  return sum;
}

// CHECK-LABEL: 'running_sum'
// CHECK: loop i at {{.*}}: serial because of the flow dependence on 'sum'
void running_sum(void) {
  int sum = 0;
  for (int i = 0; i < 100; i++) b[i] = sum += a[i];
}

// CHECK-LABEL: 'mixed_operators'
// CHECK: loop i at {{.*}}: serial
int mixed_operators(void) {
  int hash = 0;
  for (int i = 0; i < 100; i++) hash = hash * 31 + a[i];
  return hash;
}

// CHECK-LABEL: 'sum_with_reset'
// CHECK: loop i at {{.*}}: serial
int sum_with_reset(void) {
  int sum = 0;
  for (int i = 0; i < 100; i++) sum = a[i] ? sum + a[i] : 0;
  return sum;
}

// CHECK-LABEL: 'largest'
// CHECK: loop i at {{.*}}: parallel with reduction(max: best){{$}}
int largest(void) {
  int best = 0;
  for (int i = 0; i < 100; i++)
    if (a[i] > best) best = a[i];
  return best;
}

// CHECK-LABEL: 'marks_records'
// CHECK: loop i at {{.*}}: serial
int marks_records(void) {
  int best = 0;
  for (int i = 0; i < 100; i++)
    if (a[i] > best) best = a[i], b[i] = 1;
  return best;
}

// CHECK-LABEL: 'floating_sum'
// STRICT: loop i at {{.*}}: serial because of the flow dependence on 'sum' {{.*}} -ffast-math
// FAST: loop i at {{.*}}: parallel with reduction(+: sum){{$}}
double floating_sum(void) {
  double sum = 0;
  for (int i = 0; i < 100; i++) sum += x[i];
  return sum;
}

// CHECK-LABEL: 'column_sums'
// CHECK: loop i at {{.*}}: parallel with reduction(+: b){{$}}
// CHECK: loop j at {{.*}}: parallel{{$}}
void column_sums(void) {
  for (int i = 0; i < 100; i++)
    for (int j = 0; j < 100; j++) b[j] += m[i][j];
}

// CHECK-LABEL: 'histogram'
// CHECK: flow on 'b' {{.*}}, carried by i, direction (<), possible, by isl
// CHECK: loop i at {{.*}}: parallel with reduction(+: b){{$}}
void histogram(void) {
  for (int i = 0; i < 100; i++) b[a[i]]++;
}

// CHECK-LABEL: 'shifted_sum'
// CHECK: loop i at {{.*}}: serial
void shifted_sum(void) {
  for (int i = 1; i < 100; i++) b[i] = b[i - 1] + a[i];
}

// CHECK-LABEL: 'temporaries'
// CHECK: loop i at {{.*}}: parallel with private(j) lastprivate(t){{$}}
void temporaries(void) {
  int i, j, t = 0;
  for (i = 0; i < 100; i++) {
    int inside = a[i];
    t = inside * 2;
    for (j = 0; j < 100; j++) m[i][j] = t;
  }
  result = t;
}

// CHECK-LABEL: 'scratch_row'
// CHECK: loop i at {{.*}}: parallel with private(row){{$}}
void scratch_row(void) {
  int row[100];
  for (int i = 0; i < 100; i++) {
    for (int j = 0; j < 100; j++) row[j] = m[i][j];
    for (int j = 0; j < 100; j++) m[i][j] = row[99 - j];
  }
}

// CHECK-LABEL: 'row_from_before'
// CHECK: loop i at {{.*}}: serial because of the flow dependence on 'b'
void row_from_before(void) {
  for (int i = 0; i < 100; i++) {
    for (int j = 0; j < 100; j++) m[i][j] = b[99 - j];
    for (int j = 0; j < 100; j++) b[j] = i;
  }
}

// CHECK-LABEL: 'second_counter'
// CHECK: loop i at {{.*}}: parallel with induction(k){{$}}
void second_counter(void) {
  int k = 0;
  for (int i = 0; i < 50; i++, k += 2) a[k] = b[i];
}

// CHECK-LABEL: 'sum_beside_read'
// CHECK: loop i at {{.*}}: serial
void sum_beside_read(void) {
  for (int i = 1; i < 100; i++) b[0] += b[i];
}
