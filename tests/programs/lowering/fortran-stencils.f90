! Stencils and elimination on dummy and allocatable arrays, whose bounds only the run knows.
program fortran_stencils
  implicit none
  integer :: n = 37, i, j, step
  real(8) :: change
  real(8), allocatable :: a(:, :), b(:, :), v(:, :), late(:, :)
  integer, allocatable :: cells(:, :)

  allocate (a(n, n), b(n, n), v(-3:n-6, 5:n+2), cells(0:n, 2:n))
  forall (i = 1:n, j = 1:n) a(i, j) = mod(7 * i + 3 * j * j, 101) / 101d0
  b = 1
  call explicit_shape(a, n)
  call assumed_shape(a, b)
  call show(a)
  call show(b)

  ! The second grid has other bounds, and the loop may end after any step.
  do step = 1, 9
    v = 0.25d0 * (a(1:n-2, 2:n-1) + a(3:n, 2:n-1) + a(2:n-1, 1:n-2) + a(2:n-1, 3:n)) ! optimised: fused, in-place
    change = maxval(abs(v - a(2:n-1, 2:n-1)))
    a(2:n-1, 2:n-1) = v
    if (change < 1d-2) exit
  end do
  print *, step
  call show(a)
  call show(v)

  do step = 1, 5
    b(2:n-1, 2:n-1) = 0.5d0 * (a(1:n-2, 2:n-1) + a(2:n-1, 3:)) ! optimised: time-tiled
    a = b
  end do
  call show(a)

  ! The first step allocates.
  do step = 1, 3
    late = 0.5d0 * (a(:n-1, :) + a(2:, :))
    a(2:, :) = late
  end do
  call show(a)

  forall (i = 0:n, j = 2:n) cells(i, j) = mod(i * i + j * i * 5, 7) / 4
  do step = 1, 6
    cells = mod(cshift(cells, 1, 1) + cshift(cells, -1, 2) + cells, 2) ! optimised: byte-cells
  end do
  call show(dble(cells))

  forall (i = 1:n) a(i, i) = n
  call factorise(a, n)
  call show(a)
contains
  subroutine explicit_shape(u, n)
    integer :: n, step
    real(8) :: u(0:n-1, n)
    do step = 1, 5
      u(1:n-2, 2:n-1) = 0.3d0 * (u(:n-3, 2:n-1) + u(1:n-2, :n-2) + u(1:n-2, 3:)) ! optimised: time-tiled, rotated, rows-jammed
    end do
  end subroutine explicit_shape

  subroutine assumed_shape(u, w)
    real(8) :: u(:, :), w(:, :)
    integer :: step, i, j
    do step = 1, 5
      forall (i = 2:size(u, 1) - 1, j = 2:size(u, 2) - 1) w(i, j) = 0.5d0 * (u(i-1, j) + u(i, j+1)) ! optimised: time-tiled
      forall (i = 2:size(u, 1) - 1, j = 2:size(u, 2) - 1) u(i, j) = w(i, j) ! optimised: rotated
    end do
  end subroutine assumed_shape

  subroutine factorise(m, n)
    integer :: n, i, j, k
    real(8) :: m(n, n)
    do k = 1, n - 1
      m(k+1:, k) = m(k+1:, k) / m(k, k)
      forall (i = k+1:n, j = k+1:n) m(i, j) = m(i, j) - m(i, k) * m(k, j) ! optimised: pivots-blocked, register-tiled
    end do
  end subroutine factorise

  subroutine show(u)
    real(8) :: u(:, :), digest
    integer :: i, j
    digest = 0
    do j = 1, size(u, 2)
      do i = 1, size(u, 1)
        digest = digest + u(i, j) * mod(i + 3 * j, 11)
      end do
    end do
    print '(es24.16)', digest
  end subroutine show
end program fortran_stencils

!>  2.3600950499195569E+03
!>  2.7334415845730209E+03
!>          10
!>  2.4444925602690173E+03
!>  2.0966229741739571E+03
!>  3.2636935598210898E+03
!>  3.3291241644686152E+03
!>  3.5380000000000000E+03
!>  8.5676604650500740E+03
