program shapes
  type pair
    integer :: left, right
  end type
  type(pair) :: p
  real :: a(4), b(5), m(2, 2), x
  integer :: n
  real :: sized(n) ! error: the size of 'sized' must be constant here
  integer, parameter :: limit = n + 1 ! error: 'n' is a variable, but a PARAMETER needs a constant
  integer :: x ! error: 'x' is declared twice
  logical :: flag
  a = b ! error: the shapes differ: 5 elements do not fit a, which has 4
  a = m ! error: this has 2 dimensions, but a has 1
  x = a ! error: an array cannot be assigned to the scalar x
  x = 'one' ! error: CHARACTER cannot be assigned to x, which is REAL
  x = m(1) ! error: 'm' has 2 dimensions, but 1 subscript
  x = a(1.5) ! error: a subscript must be INTEGER
  flag = flag == .true. ! error: '==' cannot be applied to LOGICAL and LOGICAL
  if (a > 0) x = 1 ! error: a condition must be a scalar
  x = p%middle ! error: the type pair has no component 'middle'
  p = pair(1) ! error: the component 'right' needs a value
  a = (/ 1.0, 2, 3.0, 4.0 /) ! error: this is INTEGER, but the elements of this array are REAL
  c(1) = 0 ! error: 'c' is not declared as an array
  x = sqrt(2) ! error: the argument X of SQRT cannot be INTEGER
  x = sum(m, dim=3) ! error: DIM must lie between 1 and 2
  allocate (a(3)) ! error: 'a' is not ALLOCATABLE
  select case (n)
  case (1:5)
  case (4) ! error: the label 4 appears twice
  end select
end
