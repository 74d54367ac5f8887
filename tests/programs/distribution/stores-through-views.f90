! Stores that go to their owners one by one, through views that start in the middle of an array.
module columns
  implicit none
contains
  pure subroutine copy(m, x, y)
    integer, intent(in) :: m, x(m)
    integer, intent(out) :: y(m)
    integer :: k
    do k = 1, m
      y(k) = x(k)
    end do
  end subroutine
  subroutine tally(m, x, y)
    integer :: m, x, y(m)
    call inc(y(mod(x, m) + 1))
  end subroutine
end module

program main
  use columns
  integer, parameter :: n = 300
  integer :: a(8, n), b(8, n), c(n), p(n), i, j
  character(6) :: s(n)
  forall (i = 1:n) p(i) = mod(i * 7, n) + 1
  forall (i = 1:8, j = 1:n) a(i, j) = i * j
  b = 1
  do concurrent (j = 1:n)
    call copy(4, a(1, j), b(5, j))
  end do
  print *, sum(a * b)
  forall (i = 1:n) in parallel
    call tally(10, p(i), c(n - 20))
  end forall
  print *, c(n - 21:n - 18)
  s = 'abcdef'
  forall (i = 1:n) s(p(i))(2:3) = achar(65 + mod(i, 26)) // 'x'
  print *, s(n - 3:)
end
!>   633605000
!>           0          30          30          30
!> aYxdefaPxdefaGxdefaXxdef
