! A module holds the net, and its procedures communicate: with an automatic array, which outlasts
! the round, and with a GOTO that leaves a loop on all nodes together.
module chain
  implicit none
  integer :: cells = 4
  defnet line(me = 0:2)
    dir = (left, right)
    neighbor(me) = (left: if (me > 0) me - 1 else nil, right: if (me < 2) me + 1 else nil)
  endef
contains
  subroutine smooth(u, n)
    integer n
    real u(n), wide(0:n + 1)
    wide = 0
    wide(1:n) = u
    send (left: u(1), right: u(n))
    receive (left: wide(0), right: wide(n + 1))
    u = (wide(0:n - 1) + wide(2:n + 1)) / 2
  end subroutine

  real function largest(u)
    real u(:)
    largest = reduce(max, maxval(u))
  end function
end module

program relax
  use chain
  implicit none
  real whole(0:13)
  integer k
  net = line
  parbegin
    real, allocatable :: u(:)
    integer sweeps
    allocate (u(cells))
    u = 1
  parend
  parbegin
10  call smooth(u, cells)
    sweeps = sweeps + 1
    if (largest(u) > 0.5) goto 10
  parend
  whole = 0
  whole(1:12) = 1
  do k = 1, sweeps of 1
    if (maxval(whole) <= 0.5) print *, 'too many sweeps'
    whole(1:12) = (whole(0:11) + whole(2:13)) / 2
  end do
  print '(2l2)', maxval(whole) <= 0.5, all(whole(5:8) == u of 1)
end program

!> T T
