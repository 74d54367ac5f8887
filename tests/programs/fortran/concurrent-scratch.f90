! What a DO CONCURRENT makes private: scalars and scratch arrays that are written first, and the
! variables of inner loops. What only one iteration writes stays shared.
program scratch
  implicit none
  integer, parameter :: n = 3000
  integer :: a(n), b(n), c(3, n), w(3), i, j, k, t, at
  integer, allocatable :: work(:)

  allocate (work(4))
  w = 5
  do concurrent (i = 1:n)
    t = mod(i*i, 17)
    if (t > 8) then
      k = t - 8
    else
      k = t
    end if
    w(1:2) = (/ t, k /)
    do j = 1, 3
      c(j, i) = w(j)*j
    end do
    call fill(work, i)
    do j = 1, 4
      if (work(j) > i + 1) exit
    end do
    a(i) = sum(work) + j
    if (i == 1234) at = a(i)
    if (mod(i, 2) == 0) cycle
    b(i) = k
  end do
  print '(4i10)', sum(a), sum(b(1::2)), sum(c), at
  do concurrent (i = 1:3, j = n:1:-7, i /= 2)
    c(i, j) = i - j
  end do
  print '(i10)', sum(c)
  do concurrent (i = 1:3)
    do j = 1000*i - 999, 1000*i
      b(j) = i
    end do
    a(i) = b(1000*i)
  end do
  print '(4i6)', sum(b), a(1:3)
contains
  pure subroutine fill(v, first)
    integer, intent(out) :: v(:)
    integer, intent(in) :: first
    integer :: k
    v = (/ (first + k, k = 0, size(v) - 1) /)
  end subroutine fill
end program scratch
! gfortran
!>  18033000      6353     94420      4945
!>  -1202447
!>  6000     1     2     3
