! Jacobi relaxation of a large grid, as a FORALL.
program jacobi_forall_benchmark
  implicit none
  integer, parameter :: n = 4000
  real(8), allocatable :: u(:, :)
  integer :: i, j, step
  integer :: start, finish, rate

  allocate (u(0:n+1, 0:n+1))
  forall (i = 0:n+1, j = 0:n+1) u(i, j) = mod(7 * i + 3 * j, 101)
  call system_clock(start, rate)
  do step = 1, 20
    forall (i = 1:n, j = 1:n) u(i, j) = 0.25d0 * (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1))
  end do
  call system_clock(finish)
  print '(f12.6, es14.5)', dble(finish - start) / rate, sum(u**2)
end program jacobi_forall_benchmark
