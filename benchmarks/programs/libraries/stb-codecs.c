// Encodes an image as JPEG and as PNG with stb_image_write, and decodes both with stb_image.
#include "case.h"

void round_trip(int w, int h, unsigned char *image, unsigned char *jpeg_bytes,
                unsigned char *png_bytes);

#ifdef KERNEL
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

typedef struct {
  unsigned char *bytes;
  int size;
} File;

static void append(void *context, void *data, int size) {
  File *file = context;
  memcpy(file->bytes + file->size, data, size);
  file->size += size;
}

static void decode(File file, unsigned char *out) {
  int w, h, channels;
  unsigned char *pixels = stbi_load_from_memory(file.bytes, file.size, &w, &h, &channels, 3);
  if (!pixels)
    abort();
  memcpy(out, pixels, 3 * w * h);
  stbi_image_free(pixels);
}

void round_trip(int w, int h, unsigned char *image, unsigned char *jpeg_bytes,
                unsigned char *png_bytes) {
  File jpeg = {jpeg_bytes, 0}, png = {png_bytes, 0};
  stbi_write_jpg_to_func(append, &jpeg, w, h, 3, image, 85);
  decode(jpeg, image);
  stbi_write_png_to_func(append, &png, w, h, 3, image, 0);
  decode(png, image);
}
#else
static void run_case(void) {
  int w = 800, h = 600, bytes = 3 * w * h;
  uint8_t *image = array_u8(bytes), *jpeg = array_u8(2 * bytes), *png = array_u8(2 * bytes);
  for (int i = 0; i < bytes; i++)
    image[i] = i / 3 % w / 8 + i / 3 / w / 8 + image[i] % 16;
  TIMED(round_trip(w, h, image, jpeg, png));
}
#endif
