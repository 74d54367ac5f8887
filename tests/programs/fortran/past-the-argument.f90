! An assumed size is checked against the array that was passed.
real :: a(3, 3)
call clear(a(2, 3), 3)
end
subroutine clear(v, n)
  real :: v(1)
  do i = 1, n
    v(i) = 0 ! runtime error: index 3 is outside [1..2] of v
  end do
end
