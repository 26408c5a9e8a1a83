// RUN: %emit-ir %s | %opt -passes=mem2reg -S > %t.ll
// RUN: %opt -passes='print<weft-deps;json>' -disable-output %t.ll 2>&1 | %python -m json.tool --compact | FileCheck %s --check-prefix=JSON
// RUN: %opt -passes='print<weft-deps><dot>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=DOT
// RUN: %opt -passes='function(print<weft-deps;input>)' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=INPUT
// RUN: %opt -passes='strip,print<weft-deps>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=STRIPPED --implicit-check-not=input
// RUN: not %opt -passes='print<weft-deps;stop=omega>' -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=BAD
//
// The printers change nothing, and share one result with the planner.
// RUN: %opt -passes='print<weft-deps>,print<weft-subscripts>,print<weft-recurrences>' -S < %t.ll 2>/dev/null | diff - %t.ll
// RUN: %opt -passes='function(print<weft-deps>,print<weft-recurrences>,weft)' -debug-pass-manager -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=CACHED
//
// A quota that expires at any stage gives a refusal.
// RUN: sh -c 'for quota in 1 30 100 300 1000 2000 3000 4000 6000; do %opt -passes="print<weft-deps>" \
// RUN:   -weft-isl-quota=$quota -disable-output %t.ll 2>&1 | FileCheck %s --check-prefix=QUOTA || exit 1; done'
double a[100];
void shift(void) {
  for (int i = 2; i < 100; i++) a[i] = a[i - 1] + a[i - 2];
}
// JSON: "dependences":[{"array":"a","carrier":0,"direction":["<"],"distance":[1],"from":2,"kind":"flow","loop_independent":false,"loops":[0],"precise":true,"test":"isl"
// JSON-SAME: "blocker":0,
// JSON-SAME: "verdict":"serial"
// DOT: digraph "shift" {
// DOT: n0_2 [label="write a 17:38", shape=box];
// DOT: n0_2 -> n0_1 [label="flow, carried by i, distance (2), direction (\<)", style=solid];
// INPUT: input on 'a' from 17:40 to 17:51, carried by i, distance (1)
// STRIPPED: flow on 'a' from #2 to #0, carried by L0, distance (1)
// BAD: error: print<weft-deps> has no parameter 'stop=omega'
// CACHED: Running analysis: {{.*}}NestAnalysis
// CACHED-NOT: Running analysis: {{.*}}NestAnalysis
// QUOTA: {{raise -weft-isl-quota|distance \(2\)}}
