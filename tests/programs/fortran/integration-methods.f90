! Quadrature with interface blocks, procedure arguments, and optional and keyword arguments.
module quadrature
  implicit none
  integer, parameter :: dp = kind(0d0)
  integer, private :: evaluations = 0
contains
  recursive function adaptive(f, a, b, tolerance, depth) result(area)
    interface
      function f(x)
        double precision, intent(in) :: x
        double precision :: f
      end function f
    end interface
    real(dp), intent(in) :: a, b
    real(dp), intent(in), optional :: tolerance
    integer, intent(in), optional :: depth
    real(dp) :: area, tol, coarse, m
    integer :: level
    tol = 1e-7_dp
    if (present(tolerance)) tol = tolerance
    level = 0
    if (present(depth)) level = depth
    m = (a + b) / 2
    coarse = simpson(a, b)
    area = simpson(a, m) + simpson(m, b)
    if (abs(area - coarse) > 15 * tol .and. level < 20) &
      area = adaptive(f, a, m, tol / 2, level + 1) + adaptive(f, m, b, depth=level + 1, tolerance=tol / 2)
  contains
    real(dp) function simpson(left, right)
      real(dp), intent(in) :: left, right
      evaluations = evaluations + 3
      simpson = (right - left) / 6 * (f(left) + 4 * f((left + right) / 2) + f(right))
    end function simpson
  end function adaptive

  subroutine report(name, f, b, tolerance, calls)
    character(*), intent(in) :: name
    real(dp), external :: f
    real(dp), intent(in) :: b
    real(dp), optional, intent(in) :: tolerance
    integer, optional, intent(out) :: calls
    real(dp) :: area
    evaluations = 0
    area = adaptive(f, 0.0_dp, b, tolerance)
    print '(a10, f16.10)', name, area
    if (present(calls)) calls = evaluations
  end subroutine report

  function bell(x)
    real(dp), intent(in) :: x
    real(dp) :: bell
    bell = exp(-x**2)
  end function bell
end module quadrature

program integrals
  use quadrature, only: wp => dp, report, bell
  implicit none
  interface
    subroutine legendre(x, w)
      real(8), intent(out) :: x(:), w(:)
    end subroutine
  end interface
  real(wp), external :: quarter_circle
  real(wp) :: x(5), w(5)
  integer :: calls

  call report('bell', bell, 3.0_wp, calls=calls)
  print *, calls
  call report(f=quarter_circle, name='circle', b=1.0_wp, tolerance=1d-5)
  call legendre(x, w)
  print '(2f18.14)', (x(calls), w(calls), calls = 1, 5)
  print '(a, f14.10)', 'Gauss', sum(w * exp(x))
end program integrals

function quarter_circle(x) result(y)
  real(8), intent(in) :: x
  real(8) :: y
  y = 4 * sqrt(1 - x * x)
end function

subroutine legendre(x, w)
  implicit none
  real(8), intent(out) :: x(:), w(:)
  real(8), parameter :: pi = acos(-1d0)
  real(8), dimension(size(x)) :: p0, p1, p2, slope
  integer :: n, i, k
  n = size(x)
  x = cos(pi * ([(i, i = 1, n)] - 0.25d0) / (n + 0.5d0))
  do i = 1, 6
    p1 = 1; p0 = 0
    do k = 1, n
      p2 = p0; p0 = p1
      p1 = ((2*k - 1) * x * p0 - (k - 1) * p2) / k
    end do
    slope = n * (x * p1 - p0) / (x**2 - 1)
    x = x - p1 / slope
  end do
  where (abs(x) < 1d-15) x = 0
  w = 2 / ((1 - x**2) * slope**2)
end subroutine legendre

! gfortran
!>      bell    0.8862073592
!>         459
!>    circle    3.1415903505
!>  0.90617984593866  0.23692688505619
!>  0.53846931010568  0.47862867049937
!>  0.00000000000000  0.56888888888889
!> -0.53846931010568  0.47862867049937
!> -0.90617984593866  0.23692688505619
!>Gauss  2.3504023865
