! Sequential: a Monte Carlo integral with a shift-register generator and functions.
program sampling_benchmark
  implicit none
  integer(8) :: state
  real(8) :: x, y, total
  integer :: k, counts(0:9)
  integer :: start, finish, rate

  state = 88172645463325252_8
  total = 0
  counts = 0
  call system_clock(start, rate)
  do k = 1, 20000000
    x = uniform(state)
    y = uniform(state)
    if (x**2 + y**2 < 1) total = total + exp(-x) * y**3
    counts(int(10 * x)) = counts(int(10 * x)) + 1
  end do
  call system_clock(finish)
  print '(f12.6, es14.5)', dble(finish - start) / rate, total + counts(3)
contains
  real(8) function uniform(state)
    integer(8), intent(inout) :: state
    state = ieor(state, ishft(state, 13))
    state = ieor(state, ishft(state, -7))
    state = ieor(state, ishft(state, 17))
    uniform = ishft(state, -11) / 2d0**53
  end function uniform
end program sampling_benchmark
