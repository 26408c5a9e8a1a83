// The tables through which a generated program describes its kernels to driver.c.
#ifndef WEFT_FUZZ_DRIVER_H
#define WEFT_FUZZ_DRIVER_H

enum { SIZES = 4, MAX_RANK = 4, MAX_ARRAYS = 32 };
enum type { F64, F32, I8, I16, I32, I64 };
enum fill { RANDOM, SMALL, DIAGONAL, SORTED, INDICES, PERMUTATION };

struct array {
  enum type type;
  enum fill fill;
  int rank;
  int fields;                      // Values per element: more than one in an array of structs.
  int row_pointers;                // The kernel gets a table of rows, or of planes of rows.
  void *global;                    // The storage, where the kernel brings its own.
  int extent[MAX_RANK][SIZES + 1]; // A coefficient for each size, then a constant.
};

struct run {
  long size[SIZES];
  int overlap; // Rows may repeat, and the two arrays below share memory if they differ.
  int first, second;
};

struct kernel {
  long seed;
  void (*call)(const long *size, void **array);
  int array_count, run_count;
  const struct array *arrays;
  const struct run *runs;
};

extern const struct kernel *const kernels[]; // Ends with a null pointer.

#endif
