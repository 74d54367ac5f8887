module foreign
  use ieee_exceptions ! error: the module ieee_exceptions is not supported
end module

program refused
  type base
    integer :: n
  end type
  type, extends(base) :: child ! error: Fortran 2003's objects
    integer :: m
  end type
  real, pointer :: p(:) ! error: the attribute POINTER is not supported
  real(16) :: quad ! error: REAL of kind 16 is not supported
  integer :: wide(1, 1, 1, 1, 1, 1, 1, 1) ! error: at most 7 dimensions
  print *, this_image() ! error: all of coarrays
  print *, transfer(.true., 0) ! error: TRANSFER is supported only
  call outer
end

subroutine outer
  call apply(inner) ! error: passing an internal procedure of a procedure
contains
  subroutine inner
  end subroutine
end

subroutine apply(f)
  call f
end
