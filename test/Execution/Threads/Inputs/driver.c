// Prints a hash of each kernel's arrays, and errno, at sizes around the edges of tiles.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef void Kernel(int, void *, void *, void *);
Kernel product, triangle, wavefront, time_steps, eliminate, scratch, count, largest, roots;
Kernel columns, uneven_rows;

int main(void) {
  Kernel *kernels[] = {product, triangle, wavefront, time_steps, eliminate,  scratch,
                       count,   largest,  roots,     columns,    uneven_rows};
  int sizes[] = {1, 2, 7, 33, 70};
  for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++)
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
      size_t cells = (size_t)sizes[s] * sizes[s];
      double *data = malloc(3 * cells * sizeof *data);
      for (size_t i = 0; i < 3 * cells; i++)
        data[i] = (i * 7919 % 1009 + 1) / 1013.0;
      errno = 0;
      kernels[k](sizes[s], data, data + cells, data + 2 * cells);
      int error = errno;
      unsigned long hash = 0;
      for (size_t i = 0; i < 3 * cells * sizeof *data; i++)
        hash = hash * 1000003 + ((unsigned char *)data)[i];
      printf("kernel %zu, size %d: %lx, errno %d\n", k, sizes[s], hash, error);
      free(data);
    }
}
