// The threshold lies where the plan starts to pay, between the sizes that the planner prices.
// RUN: %weft-cc %s 2>&1 | FileCheck %s

// The priced sizes on either side have 179 and 252 iterations.
// CHECK: interchanged {{.*}}(from {{(19|2[0-4])[0-9]}} iterations)
void spread(int rows, int cols, const double *table, double *variances) {
  for (int c = 0; c < cols; c++) {
    double sum = 0, squares = 0;
    for (int r = 0; r < rows; r++)
      sum += table[r * cols + c];
    for (int r = 0; r < rows; r++)
      squares += (table[r * cols + c] - sum / rows) * (table[r * cols + c] - sum / rows);
    variances[c] = squares / rows;
  }
}
