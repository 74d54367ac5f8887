! Conjugate gradients in a MODULE, with kinds, ALLOCATABLE and automatic arrays,
! an array-valued function, an optional argument and DO CONCURRENT.
module poisson
  implicit none
  private
  public :: dp, solve, laplace
  integer, parameter :: dp = selected_real_kind(15)
contains
  pure function laplace(u) result(v)
    real(dp), intent(in) :: u(:)
    real(dp) :: v(size(u))
    v = 2*u - eoshift(u, 1) - eoshift(u, -1)
  end function laplace

  subroutine solve(b, x, steps, limit)
    real(dp), intent(in) :: b(:)
    real(dp), intent(out) :: x(:)
    integer, intent(out) :: steps
    integer, intent(in), optional :: limit
    real(dp), dimension(size(b)) :: r, p, q
    real(dp) :: rho, last, alpha
    x = 0; r = b; p = r
    rho = dot_product(r, r)
    steps = 0
    do while (rho > 1e-16_dp)
      if (present(limit)) then
        if (steps == limit) exit
      end if
      q = laplace(p)
      alpha = rho / dot_product(p, q)
      x = x + alpha*p
      r = r - alpha*q
      last = rho
      rho = sum(r**2)
      p = r + rho/last * p
      steps = steps + 1
    end do
  end subroutine solve
end module poisson

program main
  use poisson, only: dp, solve, apply => laplace
  implicit none
  real(dp), allocatable :: b(:), x(:)
  real(dp) :: t
  integer :: n, i, steps

  do n = 5, 15, 5
    allocate (b(n), x(n))
    do concurrent (i = 1:n)
      t = real(i, dp) / n
      b(i) = 1 + t*t
    end do
    call solve(b, x, steps)
    write (*, '(a,i3,a,i3,a,f9.3,a,i3,l2)') 'n', n, ' steps', steps, ' peak', maxval(x), &
      ' at', maxloc(x), all(abs(apply(x) - b) < 1e-7_dp)
    call solve(b, x, limit=2, steps=steps)
    write (*, '(4x,a,i3,a,f9.3)') ' steps', steps, ' peak', maxval(x)
    deallocate (b, x)
  end do
  print '(l1)', allocated(b)
end program main

! gfortran
!>n  5 steps  5 peak    6.360 at  3 T
!>     steps  2 peak    6.240
!>n 10 steps 10 peak   20.550 at  6 T
!>     steps  2 peak   13.964
!>n 15 steps 15 peak   42.700 at  9 T
!>     steps  2 peak   21.521
!>F
