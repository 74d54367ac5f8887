! What is not supported is named, and never misread.
program refused
  real :: a(4), b(2)
  equivalence (a(3), b) ! error: EQUIVALENCE is not supported
  pointer (p, b) ! error: POINTER is not supported
  namelist /input/ a ! error: NAMELIST is not supported
  class(shape), allocatable :: s ! error: Fortran 2003's objects
  real :: c[*] ! error: a coarray is not supported
  assign 10 to jump ! error: ASSIGN, for an assigned GOTO
  go to jump, (10) ! error: assigned GOTO is not supported
  p => a ! error: POINTER assignment is not supported
  sync all ! error: a coarray statement is not supported
  call show(5hhello) ! error: a Hollerith constant outside a FORMAT
  associate (first => a(1)) ! error: ASSOCIATE is not supported
  end associate
10 pause ! error: PAUSE is not supported
end

subroutine first
  entry second ! error: ENTRY is not supported
end
