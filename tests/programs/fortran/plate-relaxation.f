c     Successive over-relaxation on a plate, in lower case and with tabs,
c     with list-directed input and a picture of the result.
!<12, 8
!<1.5d0  1e-5
!<'hot plate'  2*100.0, , 25 /
	program plate
	implicit double precision (a-h,o-z)
	parameter (mx=20, my=20)
	dimension u(0:mx,0:my), edge(4)
	character*16 title, row*21
	common /grid/ nx, ny
	data edge /4*0.d0/, u /441*0.d0/
	read (5,*) nx, ny
	read *, omega, eps
	read (*,*) title, edge
	do 10 i = 0, nx
	  u(i,0) = edge(1)
10	  u(i,ny) = edge(3)
	do 20 j = 0, ny
	  u(0,j) = edge(2)	! the left side
20	  u(nx,j) = edge(4)
	do iter = 1, 500
	  call sweep(u, mx, omega,
	1       change)
	  if (change .lt. eps) exit
	end do
	write (*,*) title, iter, ' sweeps', real(u(nx/2,ny/2))
	do j = ny, 0, -1
	  row = ' '
	  do i = 0, nx
	    k = 1 + int(u(i,j)/12.6)
	    row(i+1:i+1) = '.:-=+*#@'(k:k)
	  enddo
	  write (*,'(i3,1x,a,$)') j, row(1:nx+1)
	  write (*,'(f8.3)') u(nx/2,j)
	enddo
	end

	subroutine sweep(u, ld, omega, change)
	implicit double precision (a-h,o-z)
	common /grid/ nx, ny
	dimension u(0:ld,0:*)
	change = 0
	do 10 j = 1, ny-1
	do 10 i = 1, nx-1
	  r = (u(i-1,j)+u(i+1,j)+u(i,j-1)+u(i,j+1))/4 - u(i,j)
	  u(i,j) = u(i,j) + omega*r
10	change = max(change, abs(r))
	return
	end

! gfortran
!> hot plate                 31  sweeps   53.0232430
!>  8 @...........:   0.000
!>  7 @+-:::::...::  14.168
!>  6 @*+=----:::::  27.839
!>  5 @#*+===-----:  40.773
!>  4 @##*+++===--:  53.023
!>  3 @@##***+++=-:  64.830
!>  2 @@@####***+=:  76.481
!>  1 @@@@@@####*+:  88.188
!>  0 @@@@@@@@@@@@: 100.000
