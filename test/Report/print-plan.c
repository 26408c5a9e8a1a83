// RUN: %emit-ir %s | %opt -passes=mem2reg -S > %t.ll
// RUN: %opt -passes='print<weft-plan>' -S %t.ll 2> %t.txt | not grep '\.weft'
// RUN: FileCheck %s --check-prefix=PLANNED < %t.txt
// RUN: %opt -passes='weft-tile<sizes=4:8>,print<weft-plan>' -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TILED
// RUN: %opt -passes='weft-tile<sizes=4:8>,print<weft-plan;json>' -disable-output %t.ll 2>&1 \
// RUN:   | %python -m json.tool --json-lines --sort-keys | FileCheck %s --check-prefix=JSON

void report(long);

void two_nests(long n, long m, double a[n][m]) {
  for (long j = 0; j < m; j++)
    for (long i = 0; i < n; i++)
      a[i][j] *= 2;
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      report(j);
}

// PLANNED: print-plan.c:12:3: in two_nests: interchanged to (i, j)
// PLANNED-NEXT: plan: interchange<order=L1:L0;at=S0;nest=0>
// PLANNED: print-plan.c:15:3: in two_nests: left alone: {{.*}}'report'

// TILED: print-plan.c:12:3: in two_nests: tiled (j, i) by 4x8
// TILED-NEXT: plan: tile<loops=L0:L1;sizes=4:8;at=S0;nest=0>
// TILED-NEXT: names: A0=a L0=j L1=i
// TILED-NEXT: for (jt = 0; jt <= floordiv(m - 1, 4); jt++)
// TILED-NEXT: for (it = 0; it <= floordiv(n - 1, 8); it++)
// TILED-NEXT: for (j = 4*jt; j <= min(m - 1, 4*jt + 3); j++)
// TILED-NEXT: for (i = 8*it; i <= min(n - 1, 8*it + 7); i++)
// TILED-NEXT: a[i][j] = a[i][j] * 2;

// JSON: "after": "for (jt = 0;
// JSON: "before": "for (j = 0; j < m; j++)\n for (i = 0; i < n; i++)\n a[i][j] = a[i][j] * 2;\n"
// JSON: "function": "two_nests"
// JSON: "kind": "Transformed"
// JSON: "line": 12
// JSON: "plan": "tile<loops=L0:L1;sizes=4:8;at=S0;nest=0>"
// JSON: "kind": "Call"
// JSON: "line": 15
// JSON: "remark": "left alone:
