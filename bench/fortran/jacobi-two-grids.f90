! Jacobi relaxation with a second grid and a test for convergence, in array syntax.
program jacobi_two_grids_benchmark
  implicit none
  integer, parameter :: n = 3000
  real(8), allocatable :: u(:, :), v(:, :)
  real(8) :: change
  integer :: i, j, step
  integer :: start, finish, rate

  allocate (u(0:n+1, 0:n+1), v(n, n))
  forall (i = 0:n+1, j = 0:n+1) u(i, j) = mod(7 * i + 3 * j, 101)
  call system_clock(start, rate)
  do step = 1, 30
    v = 0.25d0 * (u(0:n-1, 1:n) + u(2:n+1, 1:n) + u(1:n, 0:n-1) + u(1:n, 2:n+1))
    change = maxval(abs(v - u(1:n, 1:n)))
    u(1:n, 1:n) = v
    if (change < 1d-6) exit
  end do
  call system_clock(finish)
  print '(f12.6, es14.5)', dble(finish - start) / rate, sum(u**2) * change
end program jacobi_two_grids_benchmark
