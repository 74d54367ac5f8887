! A program that its arguments steer, down to the dimension that it adds along.
! arguments: 2 a-long-word
program steered
  implicit none
  character(len=6) :: text
  integer :: cube(2, 3, 4), k, length, status, along

  do k = 1, command_argument_count() + 1
    call get_command_argument(k, text, length, status)
    print *, '[', text, ']', length, sign(min(abs(status), 1), status)
  end do
  call getarg(1, text)
  read (text, *) along
  cube = reshape((/ (mod(k * k, 11), k = 1, 24) /), shape(cube))
  print '(12i4)', sum(cube, along)
  do k = 1, 3
    print '(a, *(i3))', 'shape, places and counts', shape(maxval(cube, k)), maxloc(cube, dim=k), &
      count(cube > 3, k)
  end do
  print *, minval(cube(:, 1, 1), along - 1)
  if (along > 3) call abort()
end program steered

! gfortran
!> [2     ]           1           0
!> [a-long]          11          -1
!> [      ]           0           1
!>  13  12   9  11  12  17  11   8
!>shape, places and counts  3  4  2  1  1  2  1  2  2  1  2  1  1  2  1  2  0  2  1  0  2  1  1  2  0  1
!>shape, places and counts  2  4  2  2  1  1  2  1  1  1  1  2  2  1  2  2  1  2
!>shape, places and counts  2  3  4  2  1  1  1  3  3  4  3  1  0  2
!>           1
