! Array syntax on assumed-shape arrays.
subroutine smooth(steps, ny, nx, u, v) bind(C)
  use iso_c_binding, only: c_double, c_int
  implicit none
  integer(c_int), value :: steps, ny, nx
  real(c_double), intent(inout) :: u(nx, ny), v(nx, ny)
  integer :: t
  do t = 1, steps, 2
    call step(u, v)
    call step(v, u)
  end do
contains
  subroutine step(a, b)
    real(c_double), intent(in) :: a(:, :)
    real(c_double), intent(inout) :: b(:, :)
    integer :: m, n
    m = size(a, 1)
    n = size(a, 2)
    b(2:m-1, 2:n-1) = 0.2d0 * (a(2:m-1, 2:n-1) + a(1:m-2, 2:n-1) + a(3:m, 2:n-1) &
                               + a(2:m-1, 1:n-2) + a(2:m-1, 3:n))
  end subroutine
end subroutine
