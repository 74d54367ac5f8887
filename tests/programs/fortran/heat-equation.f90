! The heat equation with array syntax: allocatable module arrays, ghost cells, a result file.
module grid
  implicit none
  save
  integer :: nx = 24, ny = 16
  double precision, allocatable, dimension(:, :) :: u, unew
  double precision :: dx, dy
contains
  subroutine create(stat)
    integer, intent(out) :: stat
    integer :: i, j
    allocate (u(0:nx+1, 0:ny+1), unew(0:nx+1, 0:ny+1), stat=stat)
    if (stat /= 0) return
    dx = 1d0 / (nx + 1); dy = 1d0 / (ny + 1)
    u = 0
    forall (i = 1:nx, j = 1:ny, (i*dx - .5d0)**2 + (j*dy - .5d0)**2 < .1d0) u(i, j) = 100
    unew = u
  end subroutine create
end module grid

program heat
  use grid
  implicit none
  integer, parameter :: out = 17
  double precision :: dt, change, x, value
  integer :: step, status, i, lines
  character(len=32) :: filename

  call create(status)
  if (status /= 0) stop 'no memory'
  call create(status)
  print *, 'a second ALLOCATE fails:', status > 0, lbound(u), ubound(u), shape(u)
  dt = 0.2d0 * min(dx, dy)**2
  time: do step = 1, 1000
    unew(1:nx, 1:ny) = u(1:nx, 1:ny) + dt * ( &
        (u(0:nx-1, 1:ny) - 2*u(1:nx, 1:ny) + u(2:nx+1, 1:ny)) / dx**2 &
      & + (u(1:nx, 0:ny-1) - 2*u(1:nx, 1:ny) + u(1:nx, 2:ny+1)) / dy**2)
    change = maxval(abs(unew - u))
    u = unew
    if (mod(step, 20) == 0) write (*, 10) step, change, sum(u) * dx * dy, count(u > 50)
    if (change < 0.5d0) exit time
  end do time
10 format ('step', i5, '  change', es11.3e2, '  heat', f9.4, '  hot cells', i4)

  write (filename, '("profile_", i4.4, ".txt")') step
  open (unit=out, file=trim(filename), status='replace', action='write')
  write (out, '(a)') '# x  u'
  do i = 0, nx + 1, 5
    write (out, *) i * dx, u(i, ny/2)
  end do
  close (out)

  open (out, file=filename, status='old', iostat=status)
  read (out, *)
  lines = 0
  do
    read (out, *, iostat=status) x, value
    if (status < 0) exit
    lines = lines + 1
    print '(f6.2, 1x, a)', x, repeat('=', nint(value / 4))
  end do
  close (out, status='delete')
  print *, trim(filename), ' had', lines, 'lines'
  deallocate (u, unew)
end program

! gfortran
!> a second ALLOCATE fails: T           0           0          25          17          26          18
!>step   20  change  9.665E-01  heat  30.4725  hot cells 112
!>step   40  change  6.996E-01  heat  28.3274  hot cells  92
!>step   60  change  5.948E-01  heat  25.6485  hot cells  76
!>  0.00
!>  0.20 =========
!>  0.40 ===============
!>  0.60 ===============
!>  0.80 =========
!>  1.00
!> profile_0076.txt had           6 lines
