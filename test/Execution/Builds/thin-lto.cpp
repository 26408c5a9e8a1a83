// ThinLTO inlines the copy of `columns` that it discards, so that copy's new loops must survive.
//
// RUN: %clangxx -O2 -flto=thin %eager -DCALLER=first -c %s -o %t.1.o
// RUN: %clangxx -O2 -flto=thin %eager -DCALLER=second -c %s -o %t.2.o
// RUN: %clangxx -O2 -flto=thin -c %s -o %t.main.o
// RUN: llvm-nm %t.2.o | FileCheck %s
// RUN: %clangxx -O2 -flto=thin -fuse-ld=lld %t.1.o %t.2.o %t.main.o -o %t && %t
// CHECK: columns{{.*}}.weft
using Kernel = void(int, double *);
void apply(Kernel *kernel, int n, double *a);
Kernel first, second;

#ifdef CALLER
inline void columns(int n, double *a) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) a[i * n + j] += 1;
}
void CALLER(int n, double *a) { apply(columns, n, a); }
#else
void apply(Kernel *kernel, int n, double *a) { kernel(n, a); }
int main() {
  double a[100] = {};
  Kernel *volatile callers[] = {first, second};
  for (Kernel *caller : callers) caller(10, a);
  return a[99] != 2;
}
#endif
