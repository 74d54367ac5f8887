! A recursive FFT on COMPLEX sections, and the rules for whole numbers and kinds beside it.
program transform
  implicit none
  integer, parameter :: dp = kind(1d0), long = selected_int_kind(18), n = 8
  complex(dp) :: z(0:n-1)
  integer(long) :: factorial
  integer :: k

  z = (/ (cmplx(mod(k*k*k, 5) + 1, mod(k*k, 7) - k, dp), k = 0, n - 1) /)
  call fft(z)
  do k = 0, n - 1
    print '(i1,2f9.3,f9.2)', k, z(k), abs(z(k))
  end do
  z = conjg(z)
  call fft(z)
  print '(8i3)', nint(real(z) / n), nint(-aimag(z) / n)

  factorial = product((/ (int(k, long), k = 1, 20) /))
  print '(i0)', factorial
  print '(7i4)', 1/10, -7/2, mod(-7, 2), modulo(-7, 2), -2**2, 2**3**2, int(-2.9)
  print '(2l2)', 16777216.0 + 1.0 == 16777216.0, real(0.1, dp) == 0.1_dp
contains
  recursive subroutine fft(x)
    complex(dp), intent(inout) :: x(0:)
    complex(dp) :: even(0:size(x)/2 - 1), odd(0:size(x)/2 - 1)
    integer :: j, half
    half = size(x) / 2
    if (half == 0) return
    call fft(x(0::2))
    call fft(x(1::2))
    even = x(0::2)
    do j = 0, half - 1
      odd(j) = x(2*j + 1) * exp((0, -1) * 4 * atan(1.0_dp) * j / half)
    end do
    x(:half-1) = even + odd
    x(half:) = even - odd
  end subroutine fft
end program transform

! gfortran
!>0   22.000  -14.000    26.08
!>1    9.364   -3.536    10.01
!>2    7.000    5.000     8.60
!>3   -7.464    7.536    10.61
!>4    2.000    4.000     4.47
!>5   -3.364    3.536     4.88
!>6   -7.000   -3.000     7.62
!>7  -14.536    0.464    14.54
!>  1  2  4  3  5  1  2  4
!>  0  0  2 -1 -2 -1 -5 -7
!>2432902008176640000
!>   0  -3  -1   1  -4 512  -2
!> T F
