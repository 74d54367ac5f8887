! The transformational intrinsics, with DIM and MASK, on a table of marks.
program marks
  implicit none
  integer, parameter :: table(3, 4) = reshape((/ 7, 2, 9,  4, 8, 1,  6, 6, 3,  5, 0, 9 /), (/ 3, 4 /))
  integer :: a(-1:1, 4), cube(2, 3, 2), v(5), i, at(2)
  integer, allocatable :: kept(:)
  real :: r(2, 2), w(2)
  character(*), parameter :: row = '(a, t14, 12i4)'

  a = table
  print row, 'sum', sum(a), sum(a, 1), sum(a, dim=2), sum(a, mask=a > 5), sum(a, a < 5)
  print row, 'product', product(a(:, 1)), product(a, 2, a /= 0)
  print row, 'extremes', maxval(a), minval(a, 1), maxval(a, 2, a < 7)
  print row, 'places', maxloc(a), minloc(a), maxloc(a, 1), minloc(a(0, :), mask=a(0, :) > 0)
  at = maxloc(a, mask=a < 9)
  print row, 'second best', at, table(at(1), at(2))
  print row, 'count', count(a > 4), count(a > 4, 2)
  print row, 'bounds', lbound(a), ubound(a), lbound(a(:, 2:)), size(a, 1), ubound(a, dim=1), shape(a(0, :))
  print row, 'transpose', transpose(a)
  print row, 'matmul', matmul(a, transpose(a))
  print row, 'with vector', matmul(a, (/ 1, 0, -1, 2 /)), matmul((/ 1, 1, 1 /), a)
  print row, 'cshift', cshift(a, (/ 1, -1, 2 /), dim=2)
  print row, 'eoshift', eoshift(a, -1, boundary=-1)
  print row, 'spread', spread((/ 1, 2 /), 1, 3), spread((/ 1, 2 /), dim=2, ncopies=2), spread(9, 1, 2)
  print row, 'reshape', reshape((/ 1, 2, 3, 4 /), (/ 2, 3 /), pad=(/ 0 /), order=(/ 2, 1 /))
  allocate (kept(count(mod(a, 2) == 1)))
  kept = pack(a, mod(a, 2) == 1)
  print row, 'pack', kept, pack((/ 1, 2, 3 /), (/ .true., .false., .true. /), (/ 0, 0, -1, -2 /))
  v = unpack(kept, (/ (i /= 3, i = 1, 5) /), 0)
  print row, 'unpack', v, size(pack(v, .false.))
  cube = reshape((/ (i, i = 1, size(cube)) /), shape(cube))
  print row, 'cube', sum(cube, 2), maxval(sum(cube, 3), 1), sum(sum(sum(cube, 1), 1), 1)
  print *, maxval(v(2:1)), minval(v, v > 100), maxloc(v(2:1)), product(v(2:1)), all(v(2:1) > 0)
  r = reshape((/ 0.5, 1.5, -2.0, 4.0 /), shape(r))
  w = matmul(r, r(:, 1))
  r = matmul(r, r)
  print *, w, r(2, :), dot_product(w, w)
  print *, dot_product((/ (1.0, 2.0), (0.0, 1.0) /), (/ (3.0, 0.0), (1.0, 1.0) /)), &
           dot_product(v > 3, v < 8)
end program marks

! gfortran
!>sum            60  18  13  15  14  22  16  22  45  10
!>product       126 840  96 243
!>extremes        9   2   1   3   0   6   6   3
!>places          3   1   2   4   3   2   1   3   1
!>second best     2   2   8
!>count           7   3   2   2
!>bounds         -1   1   1   4   1   1   3   1   4
!>transpose       7   4   6   5   2   8   6   0   9   1   3   9
!>matmul        126  82 130  82 104  44 130  44 172
!>with vector    11  -4  24  18  13  15  14
!>cshift          4   0   3   6   2   9   5   8   9   7   6   1
!>eoshift        -1   7   2  -1   4   8  -1   6   6  -1   5   0
!>spread          1   1   1   2   2   2   1   2   1   2   9   9
!>reshape         1   4   2   0   3   0
!>pack            7   9   1   3   5   9   1   3  -1  -2
!>unpack          7   9   0   1   3   0
!>cube            9  12  27  30  10  14  18  78
!> -2147483648  2147483647           0           1 T
!>  -2.75000000       6.75000000       6.75000000       13.0000000       53.1250000
!>            (4.00000000,-7.00000000) T
