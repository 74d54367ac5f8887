! List-directed, formatted and non-advancing input, and what happens when it goes wrong.
!<3
!<1 2
!<  3, 4 5
!<6 ignored
!<2*1.5,, -2e1 / the rest stays
!<"New York" plain 'it''s' .true. F (1.0, -2.5)
!<12345678 1.5E+2-25
!<  1 1  1 ff 101
!<a line that is longer than the buffer
!<key = 17.25
!<twelve
!<1 2
program reading
  implicit none
  integer, allocatable :: m(:, :)
  integer :: n, i, j, k, status, got
  real :: x(6) = 9, y
  complex :: z
  logical :: yes, no
  character(len=10) :: a, b, c
  character(len=80) :: line

  read *, n
  allocate (m(2, n))
  read (*, *) ((m(i, j), j = 1, n), i = 1, 2)
  print '(6i3)', m
  read (5, *) x
  print '(6f6.1)', x
  read *, a, b, c, yes, no, z
  print *, a, b, c, yes, no, z
  read '(i2, f4.1, 2x, e7.0, 1p, f3.0)', n, x(1:3)
  print *, n, x(1:3)
  read (*, '(i4, bz, i2, bn, i2, z3, b4)') n, i, j, k, got
  print *, n, i, j, k, got
  do
    read (*, '(a)', advance='no', size=got, iostat=status) a
    write (*, '(3a)', advance='no') '<', a(:got), '>'
    if (status /= 0) exit
  end do
  print *, status
  read (*, '(a)') line
  k = index(line, '=')
  read (line(k+1:), *) y
  read (line, '(a3, t7, i2)') a, n
  print *, trim(a), y, n
  read (*, *, iostat=status) n
  print *, status > 0, n
  read (*, *, end=10) i, j, k
  print *, 'not reached'
10 print *, 'the input ended after', i, j
end program reading

! gfortran
!>  1  4  2  5  3  6
!>   1.5   1.5   9.0 -20.0   9.0   9.0
!> New York  plain     it's       T F            (1.00000000,-2.50000000)
!>          12   345.600006       150.000000      -2.50000000
!>           1          10           1         255           5
!><a line tha><t is longe><r than the>< buffer>          -2
!> key   17.2500000              17
!> T          17
!> the input ended after           1           2
