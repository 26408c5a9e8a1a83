// Small enough for the first-level cache.
enum { Length = 1000 };

struct Data {
  double x[Length], y[Length], z[Length + 3];
  unsigned links[Length], result;
  unsigned char bytes[Length];
};

typedef void Loop(long n, struct Data *restrict d);
