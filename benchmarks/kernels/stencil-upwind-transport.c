// A tracer carried by a fixed wind, with upwind differences.
#include "case.h"

void transport(int steps, int ny, int nx, const float *u, const float *v, float *tracer,
               float *next);

#ifdef KERNEL
#define AT(field, y, x) field[(y) * nx + (x)]

void transport(int steps, int ny, int nx, const float *u, const float *v, float *tracer,
               float *next) {
  for (int step = 0; step < steps; step++) {
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++) {
        float here = AT(tracer, y, x), east = AT(u, y, x) - 0.5f, north = AT(v, y, x) - 0.5f;
        float along = east > 0 ? here - AT(tracer, y, x - 1) : AT(tracer, y, x + 1) - here;
        float across = north > 0 ? here - AT(tracer, y - 1, x) : AT(tracer, y + 1, x) - here;
        AT(next, y, x) = here - 0.4f * (east * along + north * across);
      }
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        AT(tracer, y, x) = AT(next, y, x);
  }
}
#else
static void run_case(void) {
  int steps = SIZE(4, 20, 24), ny = SIZE(13, 151, 1501), nx = SIZE(19, 203, 2203);
  float *u = array_f32(ny * nx), *v = array_f32(ny * nx), *tracer = array_f32(ny * nx),
        *next = array_f32(ny * nx);
  TIMED(transport(steps, ny, nx, u, v, tracer, next));
}
#endif
