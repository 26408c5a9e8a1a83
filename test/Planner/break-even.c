// The threshold follows the size at which the plan starts to pay, between those that are priced.
// RUN: %weft-cc %s 2>&1 | FileCheck %s

// The priced sizes on either side would give thresholds of 179 and 252.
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
