! Explicit-shape arrays.
subroutine multiply(m, k, n, a, b, c) bind(C)
  use iso_c_binding, only: c_double, c_int
  implicit none
  integer(c_int), value :: m, k, n
  real(c_double), intent(in) :: a(m, k), b(k, n)
  real(c_double), intent(inout) :: c(m, n)
  integer :: i, j, p
  do j = 1, n
    do i = 1, m
      do p = 1, k
        c(i, j) = c(i, j) + a(i, p) * b(p, j)
      end do
    end do
  end do
end subroutine
