// Shared by the traps: opaque sizes, seeded data, result hashes and guard pages.
// A trap passes when its stdout equals its .expected file; build with -ffp-contract=off -lm -pthread.
#ifndef TRAP_H
#define TRAP_H
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define KERNEL __attribute__((noinline))
#define UTIL static __attribute__((noinline, unused))
#define COUNT(a) ((int)(sizeof(a) / sizeof((a)[0])))

UTIL long opaque(long v) { volatile long x = v; return x; }
UTIL void *hide(void *p) { void *volatile x = p; return x; }

// Exact-size heap blocks that stay reachable until exit. Main thread only.
UTIL void *block(size_t bytes) {
  static void *volatile kept[1024];
  static int used;
  void *p = calloc(bytes, 1);
  if (!p || used == COUNT(kept)) abort();
  return kept[used++] = p;
}

// Floating-point data lies in (-1/16, 1/16) and uses the whole mantissa, so every sum rounds.
#define NEXT(s) (s = s * 6364136223846793005u + 1442695040888963407u, s ^ s >> 29)
#define DATA(x, T, value)                                                  \
  UTIL T *fill_##x(T *p, long n, uint64_t s) {                             \
    for (long i = 0; i < n; i++) { uint64_t r = NEXT(s); p[i] = (T)(value); } \
    return p;                                                              \
  }                                                                        \
  UTIL T *new_##x(long n, uint64_t s) { return fill_##x((T *)block(n * sizeof(T)), n, s); }
DATA(d, double, (double)(int64_t)r * 0x1p-67)
DATA(f, float, (double)(int64_t)r * 0x1p-67)
DATA(u, unsigned, r >> 32)
DATA(b, unsigned char, r >> 56)

// Hashes depend on position and on every bit, except the sign and payload of a NaN.
#define SHOW(x, T, floating)                                               \
  UTIL void show_##x(const char *label, const T *p, long n) {              \
    uint64_t h = 1;                                                        \
    long odd = 0;                                                          \
    for (long i = 0; i < n; i++) {                                         \
      uint64_t w = 0;                                                      \
      memcpy(&w, p + i, sizeof(T));                                        \
      if (floating && !__builtin_isfinite((double)p[i])) {                 \
        odd++;                                                             \
        if (p[i] != p[i]) w = 1;                                           \
      }                                                                    \
      h = (h ^ w) * 0x9e3779b97f4a7c15u;                                   \
      h ^= h >> 32;                                                        \
    }                                                                      \
    printf("%s %016llx", label, (unsigned long long)h);                    \
    if (odd) printf(" nonfinite=%ld", odd);                                \
    printf("\n");                                                          \
    fflush(stdout);                                                        \
  }
SHOW(d, double, 1)
SHOW(f, float, 1)
SHOW(u, unsigned, 0)
SHOW(b, unsigned char, 0)
UTIL void show_int(const char *label, long long v) { printf("%s %lld\n", label, v); fflush(stdout); }
UTIL void show_real(const char *label, double v) { show_d(label, &v, 1); }

UTIL size_t page(void) { return (size_t)sysconf(_SC_PAGESIZE); }
// Address space that faults on any access.
UTIL char *reserve(size_t bytes) {
  void *p = mmap(0, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (p == MAP_FAILED) abort();
  return (char *)p;
}
// Sets the protection of every page that the range touches.
UTIL void protect(void *p, size_t bytes, int prot) {
  size_t lead = (uintptr_t)p % page();
  if (mprotect((char *)p - lead, bytes + lead, prot)) abort();
}
#define READ_WRITE (PROT_READ | PROT_WRITE)
// A block whose last byte (AT_END) or first byte (AT_START) touches 16 MB of faulting pages.
enum { AT_START, AT_END };
UTIL void *guarded(size_t bytes, int side) {
  size_t moat = (size_t)16 << 20, span = (bytes + page() - 1) / page() * page();
  char *p = reserve(span + 2 * moat) + moat;
  protect(p, span, READ_WRITE);
  return side == AT_END ? p + span - bytes : p;
}
#endif
