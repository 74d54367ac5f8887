! gcc 12 addresses the backward stores of this loop from zero, and would then take them for stores
! through a null pointer, and drop them.
program backward_stores
  implicit none
  integer :: z
  read *, z
  call turn
contains
  subroutine turn
    real(8) :: d(18, -3:14), c(0:8 + z)
    integer :: i, j
    forall (i = 1:18, j = -3:14) d(i, j) = mod(7 * i * i + 3 * j * j, 19)
    c = 1
    forall (i = 1:5:3, c(10 - 2 * i) > z)
      where (d(6, -2:) < d(2:, 9)) d(7 - i, 13:-3:-1) = d(i, -2:14)
    end forall
    print '(18i3)', int(d(3, :)), int(d(6, :))
  end subroutine turn
end program backward_stores

!<0
!> 14 18 12  0  9 18  0 12  5 16  1  6  2  2 17  1  0  5
!> 13 17  2  9  8 17  9  2  4  6  0 15  1  1  7  0 18  4
