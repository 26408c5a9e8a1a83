// Products, a Cholesky solve and an LU solve with Eigen.
#include "case.h"

void solve(int n, const double *a_data, double *x_data);

#ifdef KERNEL
#include <eigen3/Eigen/Cholesky>
#include <eigen3/Eigen/LU>

void solve(int n, const double *a_data, double *x_data) {
  using Eigen::MatrixXd;
  MatrixXd a = Eigen::Map<const MatrixXd>(a_data, n, n);
  MatrixXd spd = a.transpose() * a + MatrixXd::Identity(n, n);
  MatrixXd x = spd.llt().solve(a) + spd.partialPivLu().solve(a.lazyProduct(a));
  Eigen::Map<MatrixXd>(x_data, n, n) = x.rowwise() - x.colwise().mean();
}
#else
static void run_case(void) {
  int n = 500;
  double *a = array_f64(n * n), *x = array_f64(n * n);
  TIMED(solve(n, a, x));
}
#endif
