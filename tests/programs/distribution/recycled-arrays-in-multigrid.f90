! V-cycles with red-black sweeps: strided sections, and arrays that each level allocates afresh.
module multigrid
  implicit none
contains
  subroutine smooth(u, f, n)
    integer, intent(in) :: n
    real(8) :: u(0:n, 0:n), f(0:n, 0:n)
    integer :: i, j, colour
    do colour = 0, 1
      forall (i = 1:n-1, j = 1:n-1, mod(i + j, 2) == colour) &
        u(i, j) = 0.25d0 * (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1) + f(i, j))
    end do
  end subroutine
  recursive subroutine cycle(u, f, n)
    integer, intent(in) :: n
    real(8) :: u(0:n, 0:n), f(0:n, 0:n)
    real(8), allocatable :: r(:, :), cf(:, :), cu(:, :)
    call smooth(u, f, n)
    if (n <= 2) return
    allocate(r(0:n, 0:n), cf(0:n/2, 0:n/2), cu(0:n/2, 0:n/2))
    r = 0; cu = 0; cf = 0
    r(1:n-1, 1:n-1) = f(1:n-1, 1:n-1) - 4 * u(1:n-1, 1:n-1) &
      + u(0:n-2, 1:n-1) + u(2:n, 1:n-1) + u(1:n-1, 0:n-2) + u(1:n-1, 2:n)
    cf(1:n/2-1, 1:n/2-1) = 2 * r(2:n-2:2, 2:n-2:2) &
      + 0.5d0 * (r(1:n-3:2, 2:n-2:2) + r(3:n-1:2, 2:n-2:2) + r(2:n-2:2, 1:n-3:2) + r(2:n-2:2, 3:n-1:2))
    call cycle(cu, cf, n / 2)
    r(0:n:2, 0:n:2) = cu
    r(1:n-1:2, 0:n:2) = (cu(0:n/2-1, :) + cu(1:n/2, :)) / 2
    r(:, 1:n-1:2) = (r(:, 0:n-2:2) + r(:, 2:n:2)) / 2
    u = u + r
    call smooth(u, f, n)
  end subroutine
end module
program main
  use multigrid
  integer, parameter :: n = 32
  real(8) :: u(0:n, 0:n), f(0:n, 0:n)
  f = 1d0 / n**2
  do k = 1, 2
    call cycle(u, f, n)
    print *, u(n / 2, n / 2), sum(u)
  end do
end
!>   7.3205113410949707E-002   35.907301902770996
!>   7.3648021757435345E-002   35.871770498091792
