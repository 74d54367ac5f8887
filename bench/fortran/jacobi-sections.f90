! Jacobi relaxation of a large grid, as one array assignment.
program jacobi_sections_benchmark
  implicit none
  integer, parameter :: n = 4000
  real(8), allocatable :: u(:, :)
  integer :: i, j, step
  integer :: start, finish, rate

  allocate (u(0:n+1, 0:n+1))
  forall (i = 0:n+1, j = 0:n+1) u(i, j) = mod(7 * i + 3 * j, 101)
  call system_clock(start, rate)
  do step = 1, 20
    u(1:n, 1:n) = 0.25d0 * (u(0:n-1, 1:n) + u(2:n+1, 1:n) + u(1:n, 0:n-1) + u(1:n, 2:n+1))
  end do
  call system_clock(finish)
  print '(f12.6, es14.5)', dble(finish - start) / rate, sum(u**2)
end program jacobi_sections_benchmark
