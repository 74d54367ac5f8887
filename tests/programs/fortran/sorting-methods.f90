! Recursion on sections, automatic arrays, vector subscripts and a generic name.
module sorting
  implicit none
  interface swap
    module procedure swap_integers, swap_reals
  end interface swap
contains
  elemental subroutine swap_integers(a, b)
    integer, intent(inout) :: a, b
    integer :: t
    t = a; a = b; b = t
  end subroutine
  elemental subroutine swap_reals(a, b)
    real, intent(inout) :: a, b
    real :: t
    t = a; a = b; b = t
  end subroutine

  recursive subroutine quicksort(a)
    real, intent(inout) :: a(:)
    integer :: i, last
    if (size(a) <= 1) return
    last = 1
    do i = 2, size(a)
      if (a(i) >= a(1)) cycle
      last = last + 1
      if (i /= last) call swap(a(i), a(last))
    end do
    if (last > 1) call swap(a(1), a(last))
    call quicksort(a(:last-1))
    call quicksort(a(last+1:))
  end subroutine quicksort

  recursive function sorted(a) result(s)
    integer, intent(in) :: a(:)
    integer :: s(size(a))
    if (size(a) > 1) then
      s = (/ sorted(pack(a(2:), a(2:) < a(1))), a(1), sorted(pack(a(2:), a(2:) >= a(1))) /)
    else
      s = a
    end if
  end function sorted

  recursive subroutine merge_order(key, order)
    real, intent(in) :: key(:)
    integer, intent(inout) :: order(:)
    integer :: left((size(order) + 1) / 2), i, j, k
    if (size(order) < 2) return
    call merge_order(key, order(:size(left)))
    call merge_order(key, order(size(left)+1:))
    left = order(:size(left))
    i = 1; j = size(left) + 1
    do k = 1, size(order)
      if (i > size(left)) exit
      if (j <= size(order)) then
        if (key(order(j)) < key(left(i))) then
          order(k) = order(j); j = j + 1
          cycle
        end if
      end if
      order(k) = left(i); i = i + 1
    end do
  end subroutine merge_order
end module sorting

program sorts
  use sorting
  implicit none
  integer, parameter :: n = 12
  real :: x(n), grid(3, 4)
  integer :: order(n), rank(n), i

  x = (/ (real(mod(i * 37, 23)) / 2, i = 1, n) /)
  order = (/ (i, i = 1, n) /)
  call merge_order(x, order)
  rank(order) = (/ (i, i = 1, n) /)
  print '(12f5.1)', x, x(order)
  print '(12i5)', order, rank, sorted(nint(x))
  grid = reshape(x, shape(grid))
  do i = 1, 3
    call quicksort(grid(i, :))
  end do
  call swap(grid(1, :), grid(3, 4:1:-1))
  call swap(order(1:6), order(7:12))
  call quicksort(x(n:1:-1))
  print '(12f5.1)', transpose(grid), x
  print '(12i5)', order
end program sorts

! gfortran
!>  7.0  2.5  9.5  5.0  0.5  7.5  3.0 10.0  5.5  1.0  8.0  3.5
!>  0.5  1.0  2.5  3.0  3.5  5.0  5.5  7.0  7.5  8.0  9.5 10.0
!>    5   10    2    7   12    4    9    1    6   11    3    8
!>    8    3   11    6    1    9    4   12    7    2   10    5
!>    1    1    3    3    4    5    6    7    8    8   10   10
!>  9.5  7.5  5.5  3.5  0.5  2.5  8.0 10.0  7.0  5.0  3.0  1.0
!> 10.0  9.5  8.0  7.5  7.0  5.5  5.0  3.5  3.0  2.5  1.0  0.5
!>    9    1    6   11    3    8    5   10    2    7   12    4
