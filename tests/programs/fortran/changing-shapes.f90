! Values that depend on what is about to change, absent arguments that are passed on, and TRANSFER.
module kinds
  private
  integer, parameter, public :: dp = kind(0d0)
  real(dp), allocatable, public, save :: history(:)
  type, public :: cell
    integer :: k(2)
    complex(dp) :: z
  end type
end module

program corners
  use kinds
  implicit none
  integer, allocatable :: a(:), m(:, :)
  integer :: b(9), i, j
  type(cell) :: cells(4)
  complex :: z(3), w
  character(:), allocatable :: s
  character(2), allocatable :: words(:)
  logical :: mask(9)

  b = (/ (i*10, i = 1, 9) /)
  a = b(:2)
  a = b(:size(a) + 1)/size(a)
  a = a(2:)
  print '(9i4)', a
  m = spread(a, 1, 3)
  m = transpose(m)
  print '(9i4)', shape(m), m
  s = 'abc'
  s = s(2:) // s
  s = s(3:)
  words = (/ s(1:2), s(2:3) /)
  print '(a,i2,2a3)', s, len(s), words
  call outer()
  call outer(b)
  call count_calls(b)
  call count_calls(b)
  print '(i0,1x,a,2i12)', transfer(1.0, 0), transfer(transfer('text', 0), 'abcd'), transfer(1d0, a)
  z = (/ (cmplx(i, -i), i = 1, 3) /)
  w = z(2)
  w = cmplx(aimag(w), real(w))*w/2 - 1
  z = conjg(z(3:1:-1))*z + z**2/w
  print '(8f8.3)', w, z, sum(z), product(z), dot_product(z, z), abs(z), sqrt(w)
  cells = cell((/ 1, 2 /), (0, 1))
  cells%k(2) = b(1:4)
  cells(2:)%z = cells(:3)%z*cells(2:)%k(2)
  forall (i = 1:4, cells(i)%k(2) > 10) cells(i)%k = cells(i)%k(2:1:-1) + cells(i - 1)%k
  print '(2i4,2f6.1)', cells
  mask = b > 40
  where (mask) b = b(9:1:-1)
  b(1:3) = b(b(1:3)/10 + 1)
  forall (i = 1:2, j = 1:3) m(i, j) = m(3 - i, 4 - j) + sum(m(i, :))
  print '(9i4)', b, m
  history = (/ real(dp) :: 1, 2.5 /)
  print '(2f5.1)', history
contains
  subroutine outer(v)
    integer, optional :: v(3)
    call inner(v)
  end subroutine
  subroutine inner(v)
    integer, optional :: v(:)
    if (present(v)) print '(3i4)', v
  end subroutine
  subroutine count_calls(v)
    integer :: v(2)
    integer :: calls(size(b)) = 0
    calls = calls + v(1)
    print '(i4)', calls(9)
  end subroutine
end program corners
! gfortran
!>  10  15
!>   2   3  10  15  10  15  10  15
!>abc 3 ab bc
!>  10  20  30
!>  10
!>  20
!>1065353216 text           0  1072693248
!>  -1.000   4.000   5.529   0.118   6.118   0.471   1.765   1.059
!>  13.412   1.647  56.080  41.620  72.471   0.000   5.531   6.136
!>   2.058   1.250   1.600
!>   1  10   0.0   1.0
!>  21  11   0.0  20.0
!>  31  21   0.0  30.0
!>  41  31   0.0  40.0
!>  20  30  40  40  50  40  30  20  10
!>  45  55  45  55  45  55
!>  1.0  2.5
