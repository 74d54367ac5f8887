! A recursive multigrid cycle: strided sections, red-black sweeps, lower bounds of dummies.
program multigrid
  implicit none
  integer, parameter :: dp = selected_real_kind(15, 307), n = 16
  real(dp), dimension(0:n, 0:n) :: u, f, exact
  real(dp) :: pi, start, finish
  integer :: i, j, cycle, ticks, rate

  call cpu_time(start)
  call system_clock(ticks, count_rate=rate)
  pi = 4 * atan(1._dp)
  forall (i = 0:n, j = 0:n) exact(i, j) = sin(pi * i / n) * sin(2 * pi * j / n)
  f = 5 * pi**2 * exact
  u = 0
  do cycle = 1, 5
    call v_cycle(u, f)
    print '(i2, 2es12.3)', cycle, norm(residual(u, f)), norm(u - exact)
  end do
  call cpu_time(finish)
  print *, finish >= start, rate > 0
contains
  pure real(dp) function norm(a)
    real(dp), intent(in) :: a(:, :)
    norm = sqrt(sum(a**2) / size(a))
  end function norm

  function residual(u, f) result(r)
    real(dp), intent(in) :: u(0:, 0:), f(0:, 0:)
    real(dp) :: r(0:ubound(u, 1), 0:ubound(u, 2))
    integer :: m
    m = ubound(u, 1)
    r = 0
    r(1:m-1, 1:m-1) = f(1:m-1, 1:m-1) - m**2 * (4 * u(1:m-1, 1:m-1) - u(:m-2, 1:m-1) &
                      - u(2:, 1:m-1) - u(1:m-1, :m-2) - u(1:m-1, 2:))
  end function residual

  subroutine relax(m, u, f)
    integer, intent(in) :: m
    real(dp), intent(inout) :: u(0:m, 0:m)
    real(dp), intent(in) :: f(0:m, 0:m)
    integer :: colour, i, j
    do colour = 0, 1
      forall (i = 1:m-1, j = 1:m-1, mod(i + j, 2) == colour) &
        u(i, j) = (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1) + f(i, j) / m**2) / 4
    end do
  end subroutine relax

  recursive subroutine v_cycle(u, f)
    real(dp), intent(inout) :: u(0:, 0:)
    real(dp), intent(in) :: f(0:, 0:)
    real(dp), allocatable :: r(:, :), e(:, :)
    integer :: m
    m = size(u, 1) - 1
    call relax(m, u, f)
    if (m == 2) return
    allocate (r(0:m, 0:m), e(0:m/2, 0:m/2))
    r = residual(u, f)
    e = 0
    call v_cycle(e, r(::2, ::2) / 2)
    r(::2, ::2) = e
    r(1::2, ::2) = (r(:m-2:2, ::2) + r(2::2, ::2)) / 2
    r(:, 1::2) = (r(:, :m-2:2) + r(:, 2::2)) / 2
    u = u + r
    call relax(m, u, f)
  end subroutine v_cycle
end program multigrid

! gfortran
!> 1   7.314E-01   9.868E-03
!> 2   5.890E-02   5.068E-03
!> 3   5.061E-03   5.178E-03
!> 4   4.739E-04   5.171E-03
!> 5   4.362E-05   5.172E-03
!> T T
