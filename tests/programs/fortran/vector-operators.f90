! Nested derived types, defined operators and assignment, and elemental functions: a ray tracer.
module vectors
  implicit none
  private
  public :: vector, operator(+), operator(-), operator(*), operator(.dot.), assignment(=), unit
  type vector
    real :: x, y, z
  end type vector
  interface operator(+)
    module procedure add
  end interface
  interface operator(-)
    module procedure subtract
  end interface
  interface operator(*)
    module procedure scaled
  end interface
  interface operator(.dot.)
    module procedure dot
  end interface
  interface assignment(=)
    module procedure from_array
  end interface
contains
  elemental type(vector) function add(a, b)
    type(vector), intent(in) :: a, b
    add = vector(a%x + b%x, a%y + b%y, a%z + b%z)
  end function
  elemental function subtract(a, b) result(c)
    type(vector), intent(in) :: a, b
    type(vector) :: c
    c = a + (-1.0) * b
  end function
  elemental function scaled(s, a) result(c)
    real, intent(in) :: s
    type(vector), intent(in) :: a
    type(vector) :: c
    c%x = s * a%x; c%y = s * a%y; c%z = s * a%z
  end function
  elemental real function dot(a, b)
    type(vector), intent(in) :: a, b
    dot = a%x * b%x + a%y * b%y + a%z * b%z
  end function
  pure subroutine from_array(a, parts)
    type(vector), intent(out) :: a
    real, intent(in) :: parts(3)
    a = vector(parts(1), parts(2), parts(3))
  end subroutine
  elemental type(vector) function unit(a)
    type(vector), intent(in) :: a
    unit = (1 / sqrt(a .dot. a)) * a
  end function
end module vectors

program rays
  use vectors
  implicit none
  type sphere
    type(vector) :: centre
    real :: radius
  end type
  type(sphere), parameter :: balls(2) = (/ sphere(vector(-0.6, 0., 3.), 1.), sphere(vector(1., 0.4, 2.5), 0.5) /)
  character(*), parameter :: shades = '.:+*#'
  type(vector) :: light, ray(32)
  character(len=32) :: row
  real :: b, d
  integer :: i, j, k, s

  light = (/ -1., 1., -1. /)
  light = unit(light)
  do j = 4, -4, -1
    ray = unit((/ (vector((i - 16.5) / 24, j / 11., 1.), i = 1, 32) /))
    row = ''
    do i = 1, 32
      do k = 1, size(balls)
        b = ray(i) .dot. balls(k)%centre
        d = b**2 - (balls(k)%centre .dot. balls(k)%centre) + balls(k)%radius**2
        if (d < 0) cycle
        s = 1 + int(4.9 * max(0., unit((b - sqrt(d)) * ray(i) - balls(k)%centre) .dot. light))
        row(i:i) = shades(s:s)
      end do
    end do
    print '(3a)', '|', row, '|'
  end do
  print *, balls(2), maxval(ray%z), balls%centre%x
end program rays

! gfortran
!>|                         ##*    |
!>|     ####****++:      #####**+: |
!>|   #####****+++::.   ******++:. |
!>|  ####****++++::...  +++++::... |
!>|  ******++++:::....    ......   |
!>|  ***+++++:::......             |
!>|   ++++::::.......              |
!>|     ::.........                |
!>|                                |
!>   1.00000000      0.400000006       2.50000000      0.500000000      0.939613402     -0.600000024       1.00000000
