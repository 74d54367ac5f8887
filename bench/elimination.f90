! Gaussian elimination with array sections and a FORALL. The size is that of elimination.par.
program elimination
  implicit none
  integer, parameter :: n = 2000
  double precision, save :: a(0:n-1, 0:n-1)
  double precision :: checksum
  integer :: i, j, k, start, finish, rate

  forall (j = 0:n-1, i = 0:n-1) a(i, j) = mod(7 * i + 3 * j, 101) / 101d0
  forall (i = 0:n-1) a(i, i) = n

  call system_clock(start, rate)
  do k = 0, n - 2
    a(k+1:, k) = a(k+1:, k) / a(k, k)
    forall (j = k+1:n-1, i = k+1:n-1) a(i, j) = a(i, j) - a(i, k) * a(k, j)
  end do
  call system_clock(finish)

  checksum = 0
  do i = 0, n - 1
    do j = 0, n - 1
      checksum = checksum + a(i, j)
    end do
  end do
  print '(F12.6, 1X, F0.6)', dble(finish - start) / rate, checksum
end program elimination
