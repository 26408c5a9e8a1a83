// Driver for one timed case. A case file holds two halves: the kernel (built
// with -DKERNEL by the compiler being measured) and run_case() (built once, by
// a fixed compiler), so sizes and pointers are opaque to the kernel.
#ifndef CASE_H
#define CASE_H
#ifndef KERNEL

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void run_case(void);

enum { MAX_TRACKED = 1 << 15 };
static struct {
  void *live, *saved;
  size_t bytes;
} tracked[MAX_TRACKED];
static int tracked_count, size_class;
static uint64_t random_state = 0x9e3779b97f4a7c15u;

// The problem size for this run: tiny, resident in L2, or past the caches.
#define SIZE(small, medium, large)                                                                 \
  (size_class == 0 ? (small) : size_class == 1 ? (medium) : (large))

static inline uint32_t random_u32(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(random_state >> 32);
}
static inline double random_unit(void) { return (random_u32() + 1.0) / 4294967297.0; }

// Tracked memory is restored before every timed call and hashed after the last.
static inline void *track(void *memory, size_t bytes) {
  if (tracked_count == MAX_TRACKED)
    abort();
  tracked[tracked_count].live = memory;
  tracked[tracked_count++].bytes = bytes;
  return memory;
}

#define DEFINE_ARRAY(name, type, value)                                                            \
  static inline type *name(size_t count) {                                                         \
    type *data = (type *)malloc(count * sizeof(type));                                             \
    for (size_t i = 0; i < count; i++)                                                             \
      data[i] = (type)(value);                                                                     \
    return (type *)track(data, count * sizeof(type));                                              \
  }
DEFINE_ARRAY(array_f64, double, random_unit())
DEFINE_ARRAY(array_f32, float, random_unit())
DEFINE_ARRAY(array_i32, int32_t, random_u32() % 100)
DEFINE_ARRAY(array_i16, int16_t, random_u32() % 100)
DEFINE_ARRAY(array_u8, uint8_t, random_u32())

#ifndef CASE_CLOCK
#define CASE_CLOCK CLOCK_MONOTONIC
#endif

static inline double seconds_now(void) {
  struct timespec t;
  clock_gettime(CASE_CLOCK, &t);
  return t.tv_sec + 1e-9 * t.tv_nsec;
}

static inline void restore_tracked(void) {
  for (int i = 0; i < tracked_count; i++) {
    if (tracked[i].saved)
      memcpy(tracked[i].live, tracked[i].saved, tracked[i].bytes);
    else
      tracked[i].saved = memcpy(malloc(tracked[i].bytes), tracked[i].live, tracked[i].bytes);
  }
}

static inline uint64_t hash_tracked(void) {
  uint64_t hash = 14695981039346656037u;
  for (int i = 0; i < tracked_count; i++)
    for (size_t b = 0; b < tracked[i].bytes; b++)
      hash = (hash ^ ((unsigned char *)tracked[i].live)[b]) * 1099511628211u;
  return hash;
}

// Repeats the statement for a quarter of a second; prints its best time and the hash.
// Small runs are near the clock's resolution, so they are averaged in batches.
#define TIMED(...)                                                                                 \
  do {                                                                                             \
    double best_ = 1e30, until_ = 0;                                                               \
    int batch_ = size_class == 0 ? 256 : 1;                                                        \
    do {                                                                                           \
      double total_ = 0;                                                                           \
      for (int call_ = 0; call_ < batch_; call_++) {                                               \
        restore_tracked();                                                                         \
        double start_ = seconds_now();                                                             \
        if (!until_)                                                                               \
          until_ = start_ + 0.25;                                                                  \
        __VA_ARGS__;                                                                               \
        total_ += seconds_now() - start_;                                                          \
      }                                                                                            \
      if (total_ / batch_ < best_)                                                                 \
        best_ = total_ / batch_;                                                                   \
    } while (seconds_now() < until_);                                                              \
    printf("%.9g %016llx\n", best_, (unsigned long long)hash_tracked());                           \
  } while (0)

int main(int argc, char **argv) {
  size_class = argc < 2 ? 2 : !strcmp(argv[1], "small") ? 0 : !strcmp(argv[1], "medium") ? 1 : 2;
  run_case();
  return 0;
}

#endif
#endif
