! Array expressions whose elements need statements, masks in stages, and shapes known only at run time.
module tools
  implicit none
  interface norm
    module procedure norm_vector, norm_matrix
  end interface
contains
  elemental real function clipped(x, top)
    real, intent(in) :: x
    real, intent(in), optional :: top
    clipped = max(x, 0.0)
    if (present(top)) clipped = min(clipped, top)
  end function
  elemental subroutine swap(a, b)
    real, intent(inout) :: a, b
    real :: t
    t = a; a = b; b = t
  end subroutine
  pure function cross(a, b)
    real, intent(in) :: a(3), b(3)
    real :: cross(3)
    cross = cshift(a, 1)*cshift(b, 2) - cshift(a, 2)*cshift(b, 1)
  end function
  pure function outer(a, b) result(m)
    real(kind(1.0)), intent(in) :: a(:), b(:)
    real(kind(a)) :: m(size(a), size(b))
    m = spread(a, 2, size(b))*spread(b, 1, size(a))
  end function
  real function norm_vector(v)
    real, intent(in) :: v(:)
    norm_vector = sum(abs(v))
  end function
  real function norm_matrix(m)
    real, intent(in) :: m(:, :)
    norm_matrix = maxval(sum(abs(m), 1))
  end function
  function labelled(n, prefix) result(text)
    integer, intent(in) :: n
    character(*), intent(in), optional :: prefix
    character(n + 2) :: text
    text = repeat('-', n) // '>'
    if (present(prefix)) text(:len(prefix)) = prefix
  end function
  subroutine relay(v, extra)
    real, intent(in) :: v(-1:)
    real, intent(in), optional :: extra(:)
    call show(v(0:), extra)
  end subroutine
  subroutine show(v, extra)
    real, intent(in) :: v(:)
    real, intent(in), optional :: extra(2)
    print '(l1,9f6.1)', present(extra), v
  end subroutine
  recursive subroutine halves(n)
    integer, intent(in) :: n
    integer :: own(n), depth = 0
    own = n
    depth = depth + 1
    if (n > 1) call halves(n/2)
    call report
  contains
    subroutine report
      print '(3i4)', n, sum(own), depth
    end subroutine
  end subroutine
end module tools

program masks
  use tools
  implicit none
  real :: a(6), b(6), m(3, 4), x(3, 5)
  integer :: i, d
  character(3) :: words(3)

  a = (/ -1.0, 2.0, -3.0, 4.0, 0.0, 6.0 /)
  b = clipped(a + 1, 4.5) + clipped(-a)
  call swap(a(1:3), b(6:4:-1))
  print '(6f6.1)', a, b, merge(1/a, a, a /= 0)
  m = outer(a(1:3), b(2:5))
  print '(4f7.1)', transpose(m), norm(m), norm(m(2, :)), matmul(a(1:3), m), matmul(m, b(1:4))
  forall (i = 1:5) x(:, i) = cross(a(1:3) + i, (/ 1.0, 0.0, real(i) /))
  print '(5f7.1)', x
  where (m > 0)
    m = m - maxval(m)
    where (m < -10)
      m = -10
    elsewhere (abs(m) < sum(m, m < 0)/(-12))
      m = 1
    end where
  elsewhere
    m = cshift(m, (/ 1, 0, -1 /), 2)
  end where
  print '(4f7.1)', transpose(m), minval(m, 2), count(m > 0, 1)*1.0
  forall (i = 1:4)
    where (m(:, i) < 0) m(:, i) = sum(m(:, 5 - i))
  end forall
  print '(4f7.1)', transpose(m)
  d = 2
  print '(6i3)', size(m, d), maxloc(m), minloc(m, 2)
  print '(6f6.1)', pack(a, a > 0), unpack(b, a > 1, 0.5), eoshift(a, -2, 9.0), sum(a(5:4))
  print '(3a)', labelled(3), '|', labelled(4, 'ab')
  call relay(a(1:3))
  call relay(a(1:3), b)
  call halves(5)
  words = (/ 'one', 'two', 'six' /)
  words = words(3:1:-1)(2:3) // '!'
  print '(3a4,3i2)', words, index(words, 'o')
end program masks
! gfortran
!>   4.5   1.0   4.5   4.0   0.0   6.0
!>   1.0   3.0   3.0  -3.0   2.0  -1.0
!>   0.2   1.0   0.2   0.2   0.0   0.2
!>   13.5   13.5  -13.5    9.0
!>    3.0    3.0   -3.0    2.0
!>   13.5   13.5  -13.5    9.0
!>   30.0   11.0  124.5  124.5
!> -124.5   83.0  -13.5   -3.0
!>  -13.5
!>    2.0    0.0   -2.0    6.0   -6.5
!>   -3.0   12.0  -15.0   -4.0   20.0
!>  -25.5   -5.0   30.0  -38.0   -6.0
!>    1.0    1.0    1.0    1.0
!>  -10.0  -10.0   -3.0  -10.0
!>    1.0    1.0    1.0    1.0
!>    1.0  -10.0    1.0    2.0
!>    2.0    2.0    2.0
!>    1.0    1.0    1.0    1.0
!>   -8.0   -1.0   -8.0   -8.0
!>    1.0    1.0    1.0    1.0
!>  4  1  1  1  1  1
!>   4.5   1.0   4.5   4.0   6.0   1.0
!>   0.5   3.0   3.0   0.5  -3.0   9.0
!>   9.0   4.5   1.0   4.5   4.0   0.0
!>---> |ab-->
!>F   1.0   4.5
!>T   1.0   4.5
!>   1   1   3
!>   2   4   3
!>   5  25   3
!> ix! wo! ne! 0 2 0
