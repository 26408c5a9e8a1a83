// Products and an LU solve with Boost's uBLAS.
#include "case.h"

void solve(int n, const double *a_data, double *x_data);

#ifdef KERNEL
// Without this, uBLAS checks every subscript and verifies every solve.
#define NDEBUG
#include <algorithm>
#include <boost/numeric/ublas/lu.hpp>
#include <boost/numeric/ublas/matrix.hpp>

void solve(int n, const double *a_data, double *x_data) {
  namespace ublas = boost::numeric::ublas;
  ublas::matrix<double> a(n, n);
  std::copy_n(a_data, n * n, a.data().begin());
  ublas::matrix<double> gram = prod(trans(a), a), x = prod(a, a);
  ublas::permutation_matrix<> pivots(n);
  lu_factorize(gram, pivots);
  lu_substitute(gram, pivots, x);
  std::copy_n(x.data().begin(), n * n, x_data);
}
#else
static void run_case(void) {
  int n = 400;
  double *a = array_f64(n * n), *x = array_f64(n * n);
  TIMED(solve(n, a, x));
}
#endif
