! A READ that meets the end of the file, with nothing to handle it.
!<1 2
program short
  integer :: a, b, c
  print *, 'three numbers, please'
  read *, a, b, c ! runtime error: end of file, on unit 5
end program short
!> three numbers, please
