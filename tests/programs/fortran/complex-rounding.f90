! Each product is rounded before it is added, also where gcc sees a complex multiplication.
program rounding
  implicit none
  integer, parameter :: n = 64
  complex(8) :: a(n), b(n), c(n)
  integer :: i

  do i = 1, n
    a(i) = cmplx(sin(dble(i)), cos(dble(i)), 8)
    b(i) = cmplx(aimag(a(i)), real(a(i)), 8)
  end do
  do i = 1, n
    c(i) = a(i) * b(i)
  end do
  print *, count(real(c) /= 0)
  c = a * b
  print *, count(real(c) /= 0)
end program rounding

! gfortran
!>           0
!>           0
