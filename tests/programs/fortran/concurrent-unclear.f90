! Arrays that a DO CONCURRENT writes and then reads, at places that may or may not be an
! iteration's own. They must neither lose their stores nor race.
program unclear
  implicit none
  integer, parameter :: n = 2000
  integer :: a(n), b(n), w(0:6), picked(8), i, j, m

  a = 0
  do concurrent (i = 1:n) ! warning: elements of a in common
    m = 0
    do j = 1, i
      m = m + 1
    end do
    a(m) = 3 * i
    b(i) = a(m) + 1
  end do
  print '(2i10)', sum(a), sum(b)

  do concurrent (i = 1:n) ! warning: elements of w in common
    w(mod(i, 7)) = i
    b(i) = 2 * w(mod(i, 7))
  end do
  print '(i10)', sum(b)

  do concurrent (i = 1:n) ! warning: elements of picked in common
    m = 0
    do j = 1, 8
      if (mod(i, j) /= 0) cycle
      m = m + 1
      picked(m) = j
    end do
    b(i) = sum(picked(1:m))
  end do
  print '(i10)', sum(b)

  do concurrent (i = 1:n)
    w = 1
    call scale_by(w, i)
    b(i) = sum(w)
  end do
  print '(i10)', sum(b)
contains
  pure subroutine scale_by(v, factor)
    integer, intent(inout) :: v(:)
    integer, intent(in) :: factor
    v = v * factor
  end subroutine scale_by
end program unclear
! gfortran
!>   6003000   6005000
!>   4002000
!>     15991
!>  14007000
