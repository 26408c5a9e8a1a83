// A problem with work enough for threads leaves the small version no later than it would without.
// RUN: %weft-cc %s 2> %t
// RUN: %weft-cc -mllvm -weft-parallel %s 2>> %t
// RUN: FileCheck %s < %t

// CHECK: (from [[#LEAST:]] iterations); for small sizes
// CHECK: on threads{{.*}} (from [[#LEAST]] iterations); for small sizes
void convolve(int images, int inputs, int outputs, int h, int w, const float *in, const float *taps,
              float *out) {
  for (int n = 0; n < images; n++)
    for (int o = 0; o < outputs; o++)
      for (int y = 0; y < h - 2; y++)
        for (int x = 0; x < w - 2; x++) {
          float sum = 0;
          for (int c = 0; c < inputs; c++)
            for (int i = 0; i < 3; i++)
              for (int j = 0; j < 3; j++)
                sum += in[((n * inputs + c) * h + y + i) * w + x + j] *
                       taps[((o * inputs + c) * 3 + i) * 3 + j];
          out[((n * outputs + o) * (h - 2) + y) * (w - 2) + x] = sum;
        }
}
