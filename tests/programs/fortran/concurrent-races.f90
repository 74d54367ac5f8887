! Scratch variables of a DO CONCURRENT do not race, however often they are stored, and an array whose
! subscripts come from the index by any route stays shared.
! interp: --races
integer :: a(6), b(6), c(6), d(21), w(2), list(6), i, j, k, s
do concurrent (i = 1:6)
  s = i
  s = s + 1
  if (s > 3) then
    k = 1
  else
    k = 2
  end if
  w(1) = 7 - i
  w(2) = k
  a(w(1)) = s*w(2)
  call mirror(i, k)
  b(k) = a(w(1))
  k = 0
  do j = 1, 6
    if (mod(i, j) == 0) then
      k = k + 1
      list(k) = j
    end if
  end do
  c(i) = sum(list(:k)) + b(7 - i)
  k = 0
  do j = 1, i
    k = k + j
  end do
  d(k) = i
end do
print '(6i3)', a, b, c, sum(d)
contains
pure subroutine mirror(i, k)
  integer, intent(in) :: i
  integer, intent(out) :: k
  k = 7 - i
end subroutine
end
!>  7  6  5  4  6  4
!>  7  6  5  4  6  4
!>  5  9  8 12 12 19
!> 21
