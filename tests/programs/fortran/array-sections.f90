! Sections with strides of either sign, overlapping assignments, vector subscripts,
! empty sections, and sections as arguments.
program sections
  implicit none
  integer :: a(10), m(3,4), p(4) = (/ 7, 2, 9, 4 /), i

  a = (/ (i, i = 1, 10) /)
  a(2:10) = a(1:9)
  print '(10i4)', a
  a = a(10:1:-1)
  print '(10i4)', a
  a(1:9:2) = a(10:2:-2) * 10 + a(1)
  print '(10i4)', a
  a(p) = a(p(4:1:-1))
  print '(10i4)', a
  a(6:5) = 0
  print '(3i4)', size(a(6:5)), size(a(9:2:-3)), sum(a(6:5))

  m = reshape((/ (i*i, i = 1, 12) /), (/ 3, 4 /))
  m(:, 2:4) = m(:, 1:3) - m(3:1:-1, 2:4)
  m(2, :) = m(2, :) + m(2, 1)
  call accumulate(m(3, 4:1:-1))
  call negate(2, m(1, 1:4:3))
  print '(4i6)', (m(i, :), i = 1, 3)
contains
  subroutine accumulate(v)
    integer, intent(inout) :: v(0:)
    integer :: k
    do k = 1, ubound(v, 1)
      v(k) = v(k) + v(k-1)
    end do
  end subroutine accumulate

  subroutine negate(n, v)
    integer, intent(in) :: n
    integer, intent(inout) :: v(n)
    v = -v
  end subroutine negate
end program sections

! gfortran
!>   1   1   2   3   4   5   6   7   8   9
!>   9   8   7   6   5   4   3   2   1   1
!>  19   8  29   6  49   4  69   2  89   1
!>  19  89  29  69  49   4   6   2   8   1
!>   0   3   0
!>    -1   -35   -65    95
!>     8   -17   -35   -53
!>   -30   -39   -32   -19
