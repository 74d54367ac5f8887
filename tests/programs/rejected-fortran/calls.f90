! Every call is checked against the procedure itself, with or without an interface.
program calls
  use missing, only: helper ! error: there is no module missing
end

subroutine caller
  external one, two
  real :: a(3)
  integer :: area
  common /state/ steps, dt
  call scale(a, 2) ! error: the argument 'factor' of scale is REAL, but this is INTEGER
  call scale(a) ! error: scale needs its argument 'factor'
  call scale(a, 2.0, 3.0) ! error: scale takes fewer arguments
  call scale(a, amount=2.0) ! error: scale has no argument of this name
  call scale(a + 1, 2.0) ! error: the argument for 'v' must be a variable
  call rescale(a) ! error: there is no subroutine 'rescale'
  x = scale(a, 2.0) ! error: scale is a subroutine, so it needs CALL
  x = area(1.0) ! error: area gives REAL, but is declared INTEGER here
  call apply(one)
  call apply(two) ! error: the arguments or the result of two are not those that apply expects
end

subroutine scale(v, factor)
  real, intent(inout) :: v(*)
  real, intent(in) :: factor
  factor = 1 ! error: 'factor' is INTENT(IN)
  v = 0 ! error: the size of 'v' is assumed
end

function area(r)
  area = r*r
end

subroutine apply(f)
  call f(1)
end

subroutine one(n)
  common /state/ nsteps ! error: it needs the same sequence of types
end

subroutine two(n, m)
end
