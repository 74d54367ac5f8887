! Allocatable arrays that take their shape from what is assigned, as today's programs expect.
program primes
  implicit none
  integer, allocatable :: found(:), row(:), grid(:, :), other(:)
  integer :: n

  found = [2]
  do n = 3, 50, 2
    if (all(mod(n, found) /= 0)) found = [found, n]
  end do
  print '(*(i0, :, 1x))', found
  found = pack(found, mod(found, 4) == 1)
  print *, size(found), found(size(found))
  row = [1]
  do n = 1, 6
    row = [0, row] + [row, 0]
  end do
  print '(7i4)', row
  grid = reshape(row(:6), [2, 3])
  grid = transpose(grid)
  print *, shape(grid), grid(3, :)
  allocate (other(-2:2))
  other = 7
  row = other
  print *, lbound(row), ubound(row)
  row = squares(4)
  call move_alloc(row, other)
  print *, allocated(row), other
contains
  function squares(count) result(list)
    integer, intent(in) :: count
    integer, allocatable :: list(:)
    integer :: k
    allocate (list(count))
    do k = 1, count
      list(k) = k**2
    end do
  end function squares
end program primes

! gfortran
!>2 3 5 7 11 13 17 19 23 29 31 37 41 43 47
!>           6          41
!>   1   6  15  20  15   6   1
!>           3           2          15           6
!>          -2           2
!> F           1           4           9          16
