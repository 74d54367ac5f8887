! Sequential: an FFT in place, in COMPLEX arithmetic.
program fourier_benchmark
  implicit none
  integer, parameter :: n = 4096
  complex(8) :: a(0:n-1), roots(0:n/2-1)
  integer :: k
  integer :: start, finish, rate

  do k = 0, n - 1
    a(k) = cmplx(mod(7 * k, 101), mod(3 * k, 13), 8)
    roots(k / 2) = exp(cmplx(0, -8 * atan(1d0) * (k / 2) / n, 8))
  end do
  call system_clock(start, rate)
  do k = 1, 8000
    call transform(a)
  end do
  call system_clock(finish)
  print '(f12.6, es14.5)', dble(finish - start) / rate, abs(a(5))
contains
  subroutine transform(a)
    complex(8), intent(inout) :: a(0:n-1)
    complex(8) :: t
    integer :: i, j, bit, span
    j = 0
    do i = 1, n - 1
      bit = n / 2
      do while (iand(j, bit) /= 0)
        j = ieor(j, bit)
        bit = ishft(bit, -1)
      end do
      j = ior(j, bit)
      if (i < j) then
        t = a(i); a(i) = a(j); a(j) = t
      end if
    end do
    span = 1
    do while (span < n)
      do i = 0, n - 1, 2 * span
        do j = 0, span - 1
          t = roots(j * (n / 2 / span)) * a(i + j + span)
          a(i + j + span) = a(i + j) - t
          a(i + j) = a(i + j) + t
        end do
      end do
      span = 2 * span
    end do
    do i = 0, n - 1
      a(i) = a(i) / 64
    end do
  end subroutine transform
end program fourier_benchmark
