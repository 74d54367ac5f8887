! A program in three files and both source forms: a least-squares line.
! with: several-files-module.f90 several-files-library.f
program fit
  use statistics, only: mean, deviation, samples
  implicit none
  real :: x(8), y(8), slope, offset
  integer :: i, calls
  common /usage/ calls

  calls = 0
  x = (/ (0.5 * i, i = 1, 8) /)
  y = 3 * x - 1 + (/ 0.25, -0.25, 0.5, 0.0, -0.5, 0.25, 0.0, -0.25 /)
  call line(size(x), x, y, slope, offset)
  print '(4f9.4)', mean(y), deviation(y), slope, offset
  print *, samples, calls
end program fit

! gfortran
!>   5.7500   3.5857   2.9167  -0.8125
!>           8           1
