// Containers for generated C++. They borrow the driver's memory, so that they too lie against guard
// pages and can overlap.
#include <algorithm>
#include <array>
#include <span>
#include <vector>

#define _Bool bool
#define restrict __restrict

inline void *offered;

// It has no state, so a vector keeps its usual layout, and it leaves the driver's values in place.
template <class T> struct Borrower {
  using value_type = T;
  T *allocate(size_t) { return static_cast<T *>(offered); }
  void deallocate(T *, size_t) {}
  void construct(T *) {}
  bool operator==(const Borrower &) const = default;
};

template <class T> using Vector = std::vector<T, Borrower<T>>;
template <class T> using Rows = std::vector<Vector<T>>;

template <class T, class Size, int Rank> struct Grid {
  Vector<T> cells;
  Size extent[Rank];

  template <class... Indices> T &operator()(Indices... indices) {
    Size place = 0, *length = extent;
    ((place = place * *length++ + Size(indices)), ...);
    return cells[place];
  }
};

template <class T> [[gnu::noinline]] Vector<T> borrow(void *cells, long count) {
  offered = cells;
  return Vector<T>(count);
}

template <class T> [[gnu::noinline]] Rows<T> borrow_rows(void *table, long rows, long columns) {
  Rows<T> result(rows);
  for (long r = 0; r < rows; r++)
    result[r] = borrow<T>(static_cast<void **>(table)[r], columns);
  return result;
}

// Lets a temporary be passed by reference.
template <class T> T &held(T &&value) { return static_cast<T &>(value); }
