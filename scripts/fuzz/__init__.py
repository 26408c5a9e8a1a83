"""A seeded generator of loop-nest programs, and a runner that tests Weft against clang."""
