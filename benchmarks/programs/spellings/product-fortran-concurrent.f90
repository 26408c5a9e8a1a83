! A do concurrent over the outputs.
subroutine multiply(m, k, n, a, b, c) bind(C)
  use iso_c_binding, only: c_double, c_int
  implicit none
  integer(c_int), value :: m, k, n
  real(c_double), intent(in) :: a(m, k), b(k, n)
  real(c_double), intent(inout) :: c(m, n)
  integer :: i, j, p
  do concurrent (j = 1:n, i = 1:m)
    do p = 1, k
      c(i, j) = c(i, j) + a(i, p) * b(p, j)
    end do
  end do
end subroutine
