// Runs every kernel of a generated program, each in a process of its own.
// Usage: PROGRAM SECONDS, the time allowed to one run of a kernel.
// stdout has "SEED hash SIZES HASH" per run and "SEED died STATUS"; it must not depend on the
// compiler. stderr has "SEED new-path LARGEST-SIZE" for each run that entered new loops.
#include "driver.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

uint64_t weft_runs;

enum { MOAT = 1 << 22 };
static const long width[] = {[F64] = 8, [F32] = 4, [I8] = 1, [I16] = 2, [I32] = 4, [I64] = 8};
static uint64_t state, hash;

// An array at one run's sizes. `count` and `columns` are in values.
struct view {
  char *data;
  long planes, rows, columns, count;
};

// Accessible pages. They are hashed whole, so a stray store beside an array shows too.
static struct block {
  char *start;
  long bytes;
  enum type type;
  int holds_pointers;
} blocks[3 * MAX_ARRAYS];
static int block_count;

static uint64_t next(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 29;
}

static long below(long bound) { return bound > 0 ? (long)(next() >> 33) % bound : 0; }

// qemu refuses an empty range.
static void protect(char *start, long bytes, int access) {
  if (bytes && mprotect(start, bytes, access))
    abort();
}

// Memory whose first or last byte touches pages that fault. It lasts as long as the process.
static char *guarded(long bytes, enum type type, int holds_pointers) {
  long page = sysconf(_SC_PAGESIZE), span = (bytes + page - 1) / page * page;
  char *start = mmap(0, span + 2 * MOAT, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED)
    abort();
  start += MOAT;
  protect(start, span, PROT_READ | PROT_WRITE);
  blocks[block_count++] = (struct block){start, span, type, holds_pointers};
  return below(3) ? start + span - bytes : start;
}

static struct view measure(const struct array *array, const long *size) {
  struct view view = {array->global, 0, 1, array->fields, 0};
  for (int d = 0; d < array->rank; d++) {
    long extent = array->extent[d][SIZES];
    for (int s = 0; s < SIZES; s++)
      extent += array->extent[d][s] * size[s];
    *(d + 1 < array->rank ? &view.rows : &view.columns) *= extent;
    if (d == 0)
      view.planes = extent;
  }
  view.count = view.rows * view.columns;
  return view;
}

static void shuffle(void *items, long count, long bytes) {
  for (long i = count - 1; i > 0; i--) {
    char spare[8], *here = (char *)items + i * bytes, *there = (char *)items + below(i + 1) * bytes;
    memcpy(spare, here, bytes);
    memmove(here, there, bytes);
    memcpy(there, spare, bytes);
  }
}

static void fill(const struct array *array, struct view view) {
  for (long i = 0; i < view.count; i++) {
    // Reals use the whole mantissa, so that any reordering of a sum shows.
    int64_t integer = (int64_t)next();
    double real = (double)integer * 0x1p-64;
    switch (array->fill) {
    case RANDOM:
      break;
    case SMALL:
      integer %= 8;
      break;
    case DIAGONAL:
      real = real / 8 + (i / view.columns == i % view.columns / array->fields ? 2 : 0);
      break;
    case SORTED:
      real = (i + real) / view.count - 0.5;
      integer = (int64_t)(UINT64_MAX / view.count * i >> (64 - 8 * width[array->type]));
      break;
    case INDICES:
      integer = below(view.count);
      break;
    case PERMUTATION:
      integer = i;
      break;
    }
    switch (array->type) {
    case F64:
      ((double *)view.data)[i] = real;
      break;
    case F32:
      ((float *)view.data)[i] = (float)real;
      break;
    case I8:
      ((int8_t *)view.data)[i] = (int8_t)integer;
      break;
    case I16:
      ((int16_t *)view.data)[i] = (int16_t)integer;
      break;
    case I32:
      ((int32_t *)view.data)[i] = (int32_t)integer;
      break;
    case I64:
      ((int64_t *)view.data)[i] = integer;
      break;
    }
  }
  if (array->fill == PERMUTATION)
    shuffle(view.data, view.count, width[array->type]);
}

// Favours the distances at which an overlap check is most likely to be off by one.
static void overlap(const struct array *array, struct view *first, struct view *second) {
  long last = first->count ? first->count - 1 : 0;
  long distances[] = {0,
                      1,
                      first->columns,
                      last,
                      last,
                      first->count,
                      below(first->count),
                      first->columns / 2,
                      first->columns / 2 + below(2),
                      first->columns + (first->columns - 1) / 2};
  long distance = distances[below(sizeof distances / sizeof *distances)];
  distance -= distance % array->fields; // C lets structs overlap only whole.
  long count = distance + second->count > first->count ? distance + second->count : first->count;
  first->data = guarded(count * width[array->type], array->type, 0);
  second->data = first->data + distance * width[array->type];
}

// Pointers to `count` items, in any order. With `repeat`, one may stand in for another.
static char *table_of(char *items, long count, long bytes, int repeat) {
  char **table = (char **)guarded(count * sizeof *table, I64, 1);
  for (long r = 0; r < count; r++)
    table[r] = items + r * bytes;
  if (below(2))
    shuffle(table, count, sizeof *table);
  if (repeat && count) {
    char *item = table[below(count)];
    table[below(count)] = item;
  }
  return (char *)table;
}

static void *row_table(const struct array *array, struct view view, int overlap) {
  char *rows =
      table_of(view.data, view.rows, view.columns * width[array->type], overlap && below(2));
  if (array->rank == 2 || !view.planes)
    return rows;
  return table_of(rows, view.planes, view.rows / view.planes * sizeof rows, overlap && !below(4));
}

static void mix(uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
  hash ^= hash >> 32;
}

// Every bit counts, except the sign and payload of a NaN.
static void digest(struct block block) {
  for (long at = 0; at < block.bytes;) {
    const char *value = block.start + at;
    if (block.type == F64)
      mix(__builtin_isnan(*(double *)value) ? 1 : *(uint64_t *)value);
    else if (block.type == F32)
      mix(__builtin_isnan(*(float *)value) ? 1 : *(uint32_t *)value);
    else
      mix(*(uint8_t *)value);
    at += block.type == F64 || block.type == F32 ? width[block.type] : 1;
  }
}

static void run_once(const struct kernel *kernel, const struct run *run) {
  struct view views[MAX_ARRAYS];
  void *arguments[MAX_ARRAYS];
  block_count = 0;
  for (int a = 0; a < kernel->array_count; a++)
    views[a] = measure(&kernel->arrays[a], run->size);
  if (run->first != run->second)
    overlap(&kernel->arrays[run->first], &views[run->first], &views[run->second]);
  for (int a = 0; a < kernel->array_count; a++) {
    const struct array *array = &kernel->arrays[a];
    long bytes = views[a].count * width[array->type];
    if (array->global)
      blocks[block_count++] = (struct block){array->global, bytes, array->type, 0};
    if (!views[a].data)
      views[a].data = guarded(bytes, array->type, 0);
    fill(array, views[a]);
    arguments[a] = array->row_pointers ? row_table(array, views[a], run->overlap) : views[a].data;
  }
  // Addresses differ from build to build, so tables are protected instead of hashed.
  for (int b = 0; b < block_count; b++)
    if (blocks[b].holds_pointers)
      protect(blocks[b].start, blocks[b].bytes, PROT_READ);

  weft_runs = 0;
  kernel->call(run->size, arguments);
  long largest = 0;
  for (int s = 0; s < SIZES; s++)
    largest = run->size[s] > largest ? run->size[s] : largest;
  if (weft_runs)
    fprintf(stderr, "%ld new-path %ld\n", kernel->seed, largest);

  hash = 1;
  for (int b = 0; b < block_count; b++)
    if (!blocks[b].holds_pointers)
      digest(blocks[b]);
  printf("%ld hash n=%ld,m=%ld,p=%ld,t=%ld%s %016llx\n", kernel->seed, run->size[0], run->size[1],
         run->size[2], run->size[3], run->overlap ? ",overlap" : "", (unsigned long long)hash);
  fflush(stdout);
}

int main(int argc, char **argv) {
  if (argc != 2)
    return fprintf(stderr, "usage: %s SECONDS\n", argv[0]), 2;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  for (const struct kernel *const *each = kernels; *each; each++) {
    const struct kernel *kernel = *each;
    pid_t child = fork();
    if (child == 0) {
      state = kernel->seed;
      for (int r = 0; r < kernel->run_count; r++) {
        alarm(atoi(argv[1]));
        run_once(kernel, &kernel->runs[r]);
      }
      _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
      return perror("fork"), 2;
    if (status)
      printf("%ld died %d\n", kernel->seed, status);
    fflush(stdout);
  }
}
