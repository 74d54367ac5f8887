! Fortran 95's FORALL and WHERE evaluate their mask once, even where the body changes it,
! and each statement reads everything before it stores anything.
program masks
  implicit none
  integer :: a(8), b(8), m(4,4), i, j

  a = (/ 3, -1, 4, 1, -5, 9, 2, -6 /)
  b = 0
  i = 42
  forall (i = 2:7, a(i) > 0)
    a(i) = -a(i-1) - a(i+1)
    b(i) = a(i) + a(i+1)
  end forall
  print '(8i4)', a, b
  print '(a,i0)', 'i is still ', i

  where (a < 0)
    a = -a
    b = a
  elsewhere (a > 2)
    a = -1
    b = b + sum(a)
  elsewhere
    b = 100
  end where
  print '(8i4)', a, b

  forall (i = 1:4, j = 1:4) m(i,j) = 10*i + j
  forall (i = 1:4, j = 1:4, i /= j) m(i,j) = m(j,i)
  forall (i = 1:4)
    forall (j = 1:i-1) m(i,j) = m(i-1,j) - m(i,j+1)
  end forall
  print '(4i4)', transpose(m)

  b = (/ 0, 5, 0, 2, 10, 0, 4, 1 /)
  where (b /= 0) b = 100 / b
  print '(8i4)', b
end program masks

! gfortran
!>   3  -1   0   1  -5   3  -3  -6
!>   0   0   1  -4   0   0  -9   0
!>i is still 42
!>  -1   1   0   1   5  -1   3   6
!>  14   1 100 100   5  14   3   6
!>  11  21  31  41
!> -11  22  32  42
!> -11 -11  33  43
!> -11 -11 -11  44
!>   0  20   0  50  10   0  25 100
