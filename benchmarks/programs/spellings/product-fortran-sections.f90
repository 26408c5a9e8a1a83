! Array syntax on assumed-shape arrays.
subroutine multiply(m, k, n, a, b, c) bind(C)
  use iso_c_binding, only: c_double, c_int
  implicit none
  integer(c_int), value :: m, k, n
  real(c_double), intent(in) :: a(m, k), b(k, n)
  real(c_double), intent(inout) :: c(m, n)
  call add_product(a, b, c)
contains
  subroutine add_product(x, y, z)
    real(c_double), intent(in) :: x(:, :), y(:, :)
    real(c_double), intent(inout) :: z(:, :)
    integer :: j, p
    do j = 1, size(y, 2)
      do p = 1, size(y, 1)
        z(:, j) = z(:, j) + x(:, p) * y(p, j)
      end do
    end do
  end subroutine
end subroutine
