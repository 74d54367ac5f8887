! The ways in which an actual argument may differ from its dummy.
program arguments
  implicit none
  type point
    integer :: id
    real :: weight
  end type point
  integer :: a(4, 3), b(12), i, k
  type(point) :: points(3) = (/ point(1, 0.5), point(2, 1.5), point(3, 2.5) /)
  character(len=4) :: words(3) = (/ 'abcd', 'efgh', 'ijkl' /)

  b = (/ (i, i = 1, 12) /)
  call as_matrix(b, 3, 4)                 ! a vector as a matrix
  a = reshape(b, shape(a))
  call as_vector(a, size(a))              ! and the reverse
  call as_vector(a(3, 2), 4)              ! from an element on, across columns
  call as_vector(a(2, :), 3)              ! copied in and out
  call as_matrix(a(1:3:2, :), 2, 3)
  call as_vector(points%id, 3)
  call as_vector(b(12:1:-5), 3)
  print '(12i5)', a, b, points%id
  call bounds(a(2:, ::2))
  call bounds(a * 2)
  call bounds(a((/ 4, 1 /), 2:2))
  call halve(points%weight)
  call halve(points(3:2:-1)%weight)
  print *, points
  k = 5
  call add_to(k, (k))                     ! the parentheses make a copy
  call add_to(b(k), k + 1)
  call add_to(points(2)%id, 100)
  print *, k, b(10), points(2)%id
  call letters(words, 6)
  call stamp(words(2)(2:3))
  print *, words
contains
  subroutine bounds(m)
    integer, intent(in) :: m(0:, :)
    print '(7i5)', lbound(m), ubound(m), m(0, 1), m(ubound(m, 1), size(m, 2)), total(m(:, 1))
  end subroutine
  integer function total(v)
    integer, intent(in) :: v(:)
    total = sum(v)
  end function
  subroutine halve(v)
    real :: v(:)
    v = v / 2
  end subroutine
  subroutine stamp(text)
    character(*) :: text
    text = '*****'
  end subroutine
end program arguments

subroutine as_matrix(m, rows, columns)
  integer rows, columns, m(rows, columns)
  m(rows, :) = -m(rows, :)
end

subroutine as_vector(v, n)
  integer v(*)
  v(:n) = v(:n) + 100
end

subroutine add_to(x, y)
  integer x, y
  x = x + y
  x = x + y - 5
end

subroutine letters(pairs, n)
  character(len=2) pairs(n)
  print '(6(a, 1x))', pairs(n:1:-1)
end

! gfortran
!>  101  202  -97  104  105  194 -207  208  191  310 -111   88
!>    1  102   -3    4    5   -6  107    8   -9   10   11   88
!>  101  102  103
!>    0    1    2    2  202   88  209
!>    0    1    3    3  202  176  620
!>    0    1    1    1  208  105  313
!>         101  0.250000000             102  0.375000000             103  0.625000000
!>          10          27         297
!>kl ij gh ef cd ab
!> abcde**hijkl
