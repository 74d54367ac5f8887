! An iterative FFT on complex arrays, and a wave packet by the split-step method.
module fourier
  implicit none
  integer, parameter :: dp = kind(1.d0)
  real(dp), parameter :: two_pi = 6.283185307179586476925286766559_dp
  complex(dp), parameter :: imag = (0._dp, 1._dp)
contains
  subroutine fft(a, direction)
    complex(dp), intent(inout) :: a(0:)
    integer, intent(in) :: direction
    complex(dp) :: w, t(size(a) / 2)
    integer :: n, bits, i, k, span, reversed(0:size(a) - 1)
    n = size(a)
    bits = nint(log(real(n)) / log(2.))
    reversed = 0
    do k = 0, bits - 1
      where (btest((/ (i, i = 0, n - 1) /), k)) reversed = ibset(reversed, bits - 1 - k)
    end do
    a = a(reversed)
    span = 1
    do while (span < n)
      do k = 0, span - 1
        w = exp(-direction * imag * two_pi * k / (2 * span))
        i = n / (2 * span)
        t(:i) = w * a(k+span::2*span)
        a(k+span::2*span) = a(k::2*span) - t(:i)
        a(k::2*span) = a(k::2*span) + t(:i)
      end do
      span = 2 * span
    end do
    if (direction < 0) a = a / n
  end subroutine fft
end module fourier

program packet
  use fourier
  implicit none
  integer, parameter :: n = 32
  real(dp), parameter :: length = 16, dt = 0.1_dp
  real(dp) :: x(n), k(n), density(n)
  complex(dp) :: psi(n)
  integer :: i, step

  x = length * ((/ (i, i = 0, n - 1) /) / real(n, dp) - 0.5_dp)
  k = two_pi / length * (/ (i, i = 0, n/2 - 1), (i, i = -n/2, -1) /)
  psi = exp(-(x - 2)**2 / 2)
  psi = psi / sqrt(sum(abs(psi)**2))
  do step = 1, 16
    psi = psi * exp(-imag * dt * x**2 / 4)
    call fft(psi, +1)
    psi = psi * cmplx(cos(dt * k**2 / 2), -sin(dt * k**2 / 2), dp)
    call fft(psi, -1)
    psi = psi * exp(-imag * dt * x**2 / 4)
    density = real(psi * conjg(psi))
    if (iand(step, 3) == 0) print '(i3, 2f11.6, 2x, 2f10.6)', step, sum(density), sum(x * density), sum(psi)
  end do
end program packet

! gfortran
!>  4   1.000000   1.841992    1.196647 -1.561194
!>  8   1.000000   1.392935    0.162366 -0.938270
!> 12   1.000000   0.723782    0.136476 -0.448472
!> 16   1.000000  -0.059733    0.266614 -0.243721
