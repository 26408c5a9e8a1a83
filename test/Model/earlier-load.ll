; A load on one path before the nest cannot stand in for the nest's own load of that cell.
; RUN: %remarks -weft-eager -passes='weft-interchange<order=L1:L0>' %s 2>&1 | FileCheck %s
; CHECK: interchanged

define void @fill(i64 %m, ptr noalias %grid) {
entry:
  %isEmpty = icmp eq i64 %m, 0
  br i1 %isEmpty, label %merge, label %peek

peek:
  %early = load ptr, ptr %grid
  %first = load i64, ptr %early
  br label %merge

merge:
  %start = phi i64 [ %first, %peek ], [ 5, %entry ]
  br label %rows

rows:
  %i = phi i64 [ 0, %merge ], [ %nextI, %latch ]
  br label %columns

columns:
  %j = phi i64 [ 0, %rows ], [ %nextJ, %columns ]
  %value = add i64 %start, %j
  %cells = load ptr, ptr %grid
  %cell = getelementptr inbounds [64 x i64], ptr %cells, i64 %j, i64 %i
  store i64 %value, ptr %cell
  %nextJ = add nuw nsw i64 %j, 1
  %moreJ = icmp slt i64 %nextJ, %start
  br i1 %moreJ, label %columns, label %latch

latch:
  %nextI = add nuw nsw i64 %i, 1
  %moreI = icmp slt i64 %nextI, 64
  br i1 %moreI, label %rows, label %exit

exit:
  ret void
}
