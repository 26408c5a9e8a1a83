! A do concurrent over the grid.
subroutine smooth(steps, ny, nx, u, v) bind(C)
  use iso_c_binding, only: c_double, c_int
  implicit none
  integer(c_int), value :: steps, ny, nx
  real(c_double), intent(inout) :: u(nx, ny), v(nx, ny)
  integer :: t, x, y
  do t = 1, steps, 2
    do concurrent (y = 2:ny - 1, x = 2:nx - 1)
      v(x, y) = 0.2d0 * (u(x, y) + u(x - 1, y) + u(x + 1, y) + u(x, y - 1) + u(x, y + 1))
    end do
    do concurrent (y = 2:ny - 1, x = 2:nx - 1)
      u(x, y) = 0.2d0 * (v(x, y) + v(x - 1, y) + v(x + 1, y) + v(x, y - 1) + v(x, y + 1))
    end do
  end do
end subroutine
