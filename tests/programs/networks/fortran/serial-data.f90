! Nodes read serial arrays of every kind, whose values a FORALL or serial code has just changed.
module tables
  integer, allocatable :: weights(:)
contains
  integer function weight(k)
    integer k
    weight = weights(k)
  end function
end module

program serial_data
  use tables
  integer fixed(1000), k, round
  integer, allocatable :: dynamic(:, :)
  defnet ring(me = 0:4)
    dir = (next)
    neighbor(me) = (next: mod(me + 1, 5))
  endef

  net = ring
  allocate (weights(0:4), dynamic(300, 0:4))
  do round = 1, 2
    forall (k = 1:1000) fixed(k) = round * k
    weights = (/ (round + k, k = 0, 4) /)
    dynamic = round
    dynamic(7, 3) = 100
    parbegin
      integer x
      x = weight(me) * sum(dynamic(:, me)) + fixed(200 * me + 1)
      print *, x
    parend
    call totals(fixed(101:), 500)
  end do

contains
  subroutine totals(values, n)
    integer n, values(n), doubled(n), large(100000)
    doubled = 2 * values
    large(100000) = n
    parbegin
      integer y
      y = reduce(+, values(100 * me + 1) + doubled(n - me) + large(100000))
    parend
    print *, y of 4
  end subroutine
end program

!>         301
!>         801
!>        1301
!>        2197
!>        2301
!>        9985
!>        1202
!>        2202
!>        3202
!>        4692
!>        5202
!>       17470
