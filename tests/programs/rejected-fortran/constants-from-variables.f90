program constants
  integer, parameter :: nodes = 2**d ! error: 'd' is a variable
  integer :: size
  integer, parameter :: more = size + 1 ! error: 'size' is a variable
  print *, nodes, more
contains
  subroutine first(n, a)
    integer :: n, a(n)
    integer :: kept = n ! error: the declaration of 'kept' may use only constants
    integer, parameter :: last = ubound(a, 1) ! error: the declaration of 'last' may use only constants
    type pair ! error: the default values of pair must be constants
      integer :: left = n
    end type
    type(pair) :: p
    print *, kept, last, p
  end subroutine
end
