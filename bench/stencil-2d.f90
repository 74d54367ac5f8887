! Jacobi's five-point stencil as a Fortran 95 FORALL. The sizes are those of stencil-2d.par.
program stencil_2d
  implicit none
  integer, parameter :: n = 4096, steps = 48
  double precision, save :: u(0:n-1, 0:n-1)
  double precision :: checksum
  integer :: i, j, step, start, finish, rate

  forall (i = 0:n-1, j = 0:n-1) u(j, i) = mod(7 * i + 3 * j, 101)

  call system_clock(start, rate)
  do step = 1, steps
    forall (i = 1:n-2, j = 1:n-2)
      u(j, i) = 0.25d0 * (u(j, i-1) + u(j, i+1) + u(j-1, i) + u(j+1, i))
    end forall
  end do
  call system_clock(finish)

  checksum = 0
  do i = 0, n - 1
    do j = 0, n - 1
      checksum = checksum + u(j, i)
    end do
  end do
  print '(F12.6, 1X, F0.6)', dble(finish - start) / rate, checksum
end program stencil_2d
