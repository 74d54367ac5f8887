! Derived types with defaults and allocatable components: copies are deep, and nothing is shared.
module shapes
  implicit none
  type point
    real :: x = 1.5, y = -2
  end type point
  type polygon
    character(len=:), allocatable :: name
    type(point), allocatable :: corners(:)
    type(point) :: centre
    integer :: tags(2) = (/ 7, 8 /)
  end type polygon
  type scene
    type(polygon), allocatable :: parts(:)
    real(8), allocatable :: grid(:, :)
  end type scene
contains
  function regular(n) result(p)
    integer, intent(in) :: n
    type(polygon) :: p
    integer :: k
    allocate (p%corners(0:n-1))
    p%name = repeat('*', n)
    do k = 1, n - 1
      p%corners(k) = point(real(k), y=real(k*k))
    end do
  end function regular

  subroutine clear(p)
    type(polygon), intent(out) :: p
  end subroutine clear

  subroutine grow(list, item)
    integer, allocatable, intent(inout) :: list(:)
    integer, intent(in) :: item
    integer, allocatable :: longer(:)
    if (.not. allocated(list)) allocate (list(0))
    allocate (longer(size(list) + 1))
    longer(:size(list)) = list
    longer(size(longer)) = item
    call move_alloc(longer, list)
  end subroutine grow
end module shapes

program storage
  use shapes
  implicit none
  type(scene) :: s, copy
  type(polygon) :: p
  integer, allocatable :: list(:)
  integer :: k, status

  allocate (s%parts(3), s%grid(-1:1, 2))
  do k = 1, 3
    s%parts(k) = regular(k + 1)
  end do
  s%grid = reshape((/ (k, k = 1, 6) /), shape(s%grid))
  copy = s
  s%parts(2)%corners%x = 99
  s%parts = s%parts(3:1:-1)
  s%grid(0, :) = -s%grid(1, :)
  print '(a,1x,3f6.1)', copy%parts(2)%name, copy%parts(2)%corners%x
  print '(a,1x,3f6.1)', s%parts(2)%name, s%parts(2)%corners%x
  print '(3i3,6f5.1)', (size(s%parts(k)%corners), k = 1, 3), s%grid
  print '(4i3,f6.1)', lbound(copy%grid), ubound(copy%grid), sum(copy%grid)
  p = polygon('made', (/ point(), point(3, 4) /), point(0, 0))
  print '(a,6f5.1,2i2)', p%name, p%corners, p%centre, p%tags
  p%tags = 0
  call clear(p)
  print '(l1,2i2)', allocated(p%corners), p%tags
  do k = 1, 4
    call grow(list, k*k)
  end do
  list = (/ list, -list(2:3) /)
  allocate (list(3), stat=status)
  print '(l1,6i4)', status /= 0, list
end program storage
! gfortran
!>***    1.5   1.0   2.0
!>***   99.0  99.0  99.0
!>  4  3  2  1.0 -3.0  3.0  4.0 -6.0  6.0
!> -1  1  1  2  21.0
!>made  1.5 -2.0  3.0  4.0  0.0  0.0 7 8
!>F 7 8
!>T   1   4   9  16  -4  -9
