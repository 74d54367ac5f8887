! LU decomposition with sections, and functions that give matrices.
module linear
  implicit none
contains
  function identity(n) result(e)
    integer, intent(in) :: n
    real(8) :: e(n, n)
    integer :: i
    e = 0
    forall (i = 1:n) e(i, i) = 1
  end function

  pure function outer(a, b)
    real(8), dimension(:), intent(in) :: a, b
    real(8), dimension(size(a), size(b)) :: outer
    outer = spread(a, dim=2, ncopies=size(b)) * spread(b, dim=1, ncopies=size(a))
  end function

  subroutine decompose(a, p, singular)
    real(8), intent(inout) :: a(:, :)
    integer, intent(out) :: p(size(a, 1))
    logical, intent(out) :: singular
    integer :: k, n, best(1)
    n = size(a, 1)
    p = (/ (k, k = 1, n) /)
    do k = 1, n
      best = maxloc(abs(a(k:, k))) + k - 1
      singular = abs(a(best(1), k)) < 100 * epsilon(a)
      if (singular) return
      if (best(1) /= k) then
        a((/ k, best(1) /), :) = a((/ best(1), k /), :)
        p([k, best]) = p([best, k])
      end if
      a(k+1:, k) = a(k+1:, k) / a(k, k)
      a(k+1:, k+1:) = a(k+1:, k+1:) - outer(a(k+1:, k), a(k, k+1:))
    end do
  end subroutine

  function inverse(a) result(x)
    real(8), intent(in) :: a(:, :)
    real(8) :: x(size(a, 1), size(a, 2)), lu(size(a, 1), size(a, 1))
    integer :: p(size(a, 1)), i, n
    logical :: singular
    n = size(a, 1)
    lu = a
    call decompose(lu, p, singular)
    if (singular) then
      write (*, *) 'The matrix is singular.'
      stop 2
    end if
    x = identity(n)
    x = x(p, :)
    do i = 2, n
      x(i, :) = x(i, :) - matmul(lu(i, :i-1), x(:i-1, :))
    end do
    do i = n, 1, -1
      x(i, :) = (x(i, :) - matmul(lu(i, i+1:), x(i+1:, :))) / lu(i, i)
    end do
  end function
end module linear

program invert
  use linear
  implicit none
  real(8) :: a(4, 4), b(4, 4)
  integer :: i, j

  a = reshape((/ ((1d0 / (i + j - 1), i = 1, 4), j = 1, 4) /), (/ 4, 4 /))
  b = inverse(a)
  do i = lbound(b, 1), ubound(b, 1)
    write (*, '(100f11.3)') (b(i, j), j = 1, 4)
  end do
  print *, maxval(abs(matmul(a, b) - identity(4))) < 1d-10
  print '(2f9.3)', inverse(a(1:3:2, 2:3))
  b = inverse(outer(a(:, 1), a(1, :)))
  print *, 'not reached'
end program invert
! status: 2
! stderr: STOP 2

! gfortran
!>     16.000   -120.000    240.000   -140.000
!>   -120.000   1200.000  -2700.000   1680.000
!>    240.000  -2700.000   6480.000  -4200.000
!>   -140.000   1680.000  -4200.000   2800.000
!> T
!>   12.000  -15.000
!>  -20.000   30.000
!> The matrix is singular.
