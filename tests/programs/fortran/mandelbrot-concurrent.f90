! DO CONCURRENT with private scalars and scratch arrays, masks, inner loops and pure calls.
program mandelbrot
  implicit none
  integer, parameter :: nx = 48, ny = 13, limit = 40
  integer :: depth(nx, ny), smooth(nx, ny), window(3), i, j, k
  complex(8) :: c, z
  character(len=nx) :: rows(ny)

  do concurrent (i = 1:nx, j = 1:ny)
    c = cmplx(-2.1d0 + 2.8d0 * i / nx, (j - 7) / 5.5d0, kind=8)
    z = 0
    do k = 1, limit
      z = z**2 + c
      if (real(z)**2 + aimag(z)**2 > 4) exit
    end do
    depth(i, j) = k
  end do

  smooth = depth
  columns: do concurrent (j = 1:ny, i = 2:nx-1, depth(i, j) <= limit)
    window = depth(i-1:i+1, j)
    if (all(window == window(1))) cycle columns
    smooth(i, j) = sum(window) - maxval(window) - minval(window)
  end do columns

  do concurrent (j = 1:ny)
    do concurrent (i = 1:nx)
      rows(j)(i:i) = shade(smooth(i, j))
    end do
  end do
  print '(a)', rows
  print *, sum(depth), count(depth /= smooth)
contains
  pure character function shade(n)
    integer, intent(in) :: n
    select case (n)
    case (:2);       shade = '.'
    case (3:5);      shade = '-'
    case (6:limit);  shade = '+'
    case (limit+1:); shade = '#'
    end select
  end function shade
end program mandelbrot

! gfortran
!>............-------------------+++--------......
!>........----------------------+++++++---------..
!>.....--------------------+++++++###++++++-------
!>...-------------------++++###############++-----
!>..----------++++++++++++#################+++----
!>.----------+++############################++----
!>.#######################################+++-----
!>.----------+++############################++----
!>..----------++++++++++++#################+++----
!>...-------------------++++###############++-----
!>.....--------------------+++++++###++++++-------
!>........----------------------+++++++---------..
!>............-------------------+++--------......
!>        8861           8
