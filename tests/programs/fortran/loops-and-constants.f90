! The values that loops leave behind, steps that are variables, and constants of every sort.
module constants
  use, intrinsic :: iso_fortran_env, only: wp => real64, output_unit
  implicit none
  real(wp), parameter :: pi = 4*atan(1.0_wp), half_turn(2) = (/ cos(pi), sin(pi/2) /)
  integer, parameter :: primes(0:*) = (/ 2, 3, 5, 7 /), width = primes(2) + size(primes)
  integer, parameter :: grid(2, 2) = reshape((/ 1, 2, 3, 4 /), (/ 2, 2 /)), corner = grid(2, 2)
  complex(wp), parameter :: unit = (0, 1), turned = unit*unit*pi
  character(*), parameter :: title = 'con' // "stants", names(2) = (/ 'ab', 'cd' /)
  integer :: table(width), squares(corner) = (/ 1, 4, 9, 16 /)
end module constants

program loops
  use constants
  implicit none
  integer :: i, j, step, n
  integer(1) :: small
  integer(8) :: big
  character(0) :: nothing

  write (output_unit, '(3f8.4,3i3)') pi, half_turn, size(table), corner, lbound(primes)
  print '(2f8.4,1x,a,i2,2a3,4i3)', turned, title(4:), len(title), names, squares
  do i = 1, 0
  end do
  do j = 10, 1, -4
  end do
  print '(2i4)', i, j
  step = -3
  n = 0
  do i = 7, n, step
    n = n + i
    step = 1
  end do
  print '(2i4)', i, n
  outer: do i = 1, 5
    do j = 1, 5
      if (j > i) cycle outer
      if (i*j == 12) exit outer
    end do
  end do outer
  print '(2i4)', i, j, (i, i = 1, 3), i
  print '(9i3)', (/ ((i*j, j = 1, i), i = 1, 3), squares(2:), i /)
  small = huge(small)
  big = 2_8**40 + small
  nothing = 'x'
  print '(i0,1x,i0,a,i0)', big, ishft(-1, -28), '[' // nothing // '' // ']', int(z'ff')
  print '(3l2)', 1.eq.1, 2..gt.1.e0, .not. .true. .neqv. 1 /= 2
  print '(4f8.3)', 2.0**(-2), 2**0.5, -2.0**2, 8/2*0.5
  block
    real :: local(n)
    local = 0.5
    print '(f6.1)', sum(local)
  end block
  select case (title(1:3))
  case ('a':'c', 'x'); print '(a)', 'early'
  case ('con'); print '(a)', 'exact'
  end select
end program loops
! gfortran
!>  3.1416 -1.0000  1.0000  9  4  0
!> -3.1416  0.0000 stants 9 ab cd  1  4  9 16
!>   1  -2
!>  -2  12
!>   4   3
!>   1   2
!>   3   4
!>  1  2  4  3  6  9  4  9 16
!>  4
!>1099511627903 15[]255
!> T T T
!>   0.250   1.414  -4.000   2.000
!>   6.0
!>exact
