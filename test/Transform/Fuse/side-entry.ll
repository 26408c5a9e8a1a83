; The outer loop can reach the second loop without the first. That makes no value of the second
; outlive the fused nest.
; RUN: %opt -passes='weft-fuse' -pass-remarks=weft -pass-remarks-missed=weft -S %s 2>&1 | FileCheck %s
; CHECK: remark: {{.*}}fused
; CHECK: call i1 @sweeps.weft(
; CHECK-NOT: phi double
; CHECK: define internal i1 @sweeps.weft(
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @again()

define void @sweeps(i64 %n, i1 %skip, ptr noalias %a, ptr noalias %b) {
entry:
  br label %outer
outer:
  br i1 %skip, label %between, label %first
first:
  %i = phi i64 [ 0, %outer ], [ %i.next, %first ]
  %a.i = getelementptr inbounds double, ptr %a, i64 %i
  store double 1.0, ptr %a.i
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %first, label %between
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %a.j = getelementptr inbounds double, ptr %a, i64 %j
  %b.j = getelementptr inbounds double, ptr %b, i64 %j
  %x = load double, ptr %a.j
  store double %x, ptr %b.j
  store double 2.0, ptr %a.j
  %j.next = add nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %n
  br i1 %j.more, label %second, label %latch
latch:
  %more = call i1 @again()
  br i1 %more, label %outer, label %exit
exit:
  ret void
}
