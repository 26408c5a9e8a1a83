// KERNEL(name, "passes") { ... } defines a kernel for run-kernels, which gives it those passes.
// Its loops may run up to n, m or l, and its subscripts up to two more.
#ifndef KERNEL_H
#define KERNEL_H

typedef void Kernel(long n, long m, long l, long s, double a[s][s], double b[s][s], double c[s][s],
                    double *t, const int *pick);

struct Entry {
  const char *name;
  Kernel *run;
  long may_overlap;
};

#define DEFINE_KERNEL(name, qualifier, may_overlap)                                                \
  Kernel name;                                                                                     \
  __attribute__((used, section("kernels"))) static struct Entry entry_##name = {#name, name,       \
                                                                                may_overlap};      \
  void name(long n, long m, long l, long s, double a[qualifier s][s], double b[qualifier s][s],    \
            double c[qualifier s][s], double *qualifier t, const int *qualifier pick)

#define KERNEL(name, passes) DEFINE_KERNEL(name, , 1)
#define RESTRICT_KERNEL(name, passes) DEFINE_KERNEL(name, restrict, 0)

#endif
