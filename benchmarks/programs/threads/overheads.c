// Measures the costs in include/weft/Plan/Threads.h, on two threads:
//
//   clang-22 -O3 -march=native -fopenmp overheads.c && OMP_PROC_BIND=true ./a.out
//
// Each is what a shared sweep takes beyond half its time on one thread. So it includes the lines
// that move between the cores, which can cost more than the runtime does.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 201, SWEEPS = 32, CELLS = 1 << 14 };
static double grid[2][CELLS];

// This thread's part of each row.
static void smooth(int from, int rows, int columns) {
  int own = omp_get_thread_num(), width = (columns - 2) / omp_get_num_threads();
  const double *restrict in = grid[from];
  double *restrict out = grid[!from];
  for (int row = 0; row < rows; row++)
    for (int at = row * columns + 1 + own * width, end = at + width; at < end; at++)
      out[at] = 0.25 * (in[at - 1] + in[at + 1]) + 0.5 * in[at];
}

// The caller writes each region's operand, and reads its result.
static void forks(int threads, int rows, int columns) {
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    smooth(1, rows, columns);
#pragma omp parallel num_threads(threads)
    smooth(0, rows, columns);
  }
}

static void barriers(int threads, int rows, int columns) {
#pragma omp parallel num_threads(threads)
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    smooth(sweep % 2, rows, columns);
#pragma omp barrier
  }
}

// Each addition waits one cycle for the one before.
static void additions(int threads, int rows, int columns) {
  for (long sum = 0, left = (long)SWEEPS * rows * columns; left > 0; left--) {
    sum += threads;
    __asm__ volatile("" : "+r"(sum));
  }
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median for one sweep.
static double seconds(void (*run)(int, int, int), int threads, int rows, int columns) {
  double times[TRIALS];
  for (int trial = 0; trial < TRIALS; trial++) {
    double start = omp_get_wtime();
    run(threads, rows, columns);
    times[trial] = (omp_get_wtime() - start) / SWEEPS;
  }
  qsort(times, TRIALS, sizeof *times, compare);
  return times[TRIALS / 2];
}

static double barrier_loss(int rows, int columns) {
  return seconds(barriers, 2, rows, columns) - seconds(barriers, 1, rows, columns) / 2;
}

int main(void) {
  double hertz = CELLS / seconds(additions, omp_get_max_threads(), 1, CELLS);
  // Half of the time on one thread is the caller's own sweep.
  double fork = seconds(forks, 2, 1, CELLS / 2) - 0.75 * seconds(forks, 1, 1, CELLS / 2);
  double barrier = barrier_loss(1, CELLS / 8);
  printf("%.1f GHz\n", hertz / 1e9);
  printf("ForkCycles %.0f (%.0f with no data)\n", fork * hertz, seconds(forks, 2, 0, 0) * hertz);
  printf("BarrierCycles %.0f (%.0f with no data)\n", barrier * hertz, barrier_loss(0, 0) * hertz);
  printf("RowCutCycles %.0f\n", (barrier_loss(64, CELLS / 64 - 1) - barrier) / 63 * hertz);
}
