! Columns that are passed by their first element, and columns chosen through data.
program v
  integer, parameter :: m = 40, n = 24
  real(8) :: a(m,n), b(m,n), c(m,n), y(n), x(n*m)
  integer :: p(n), i, j, col(m,n)
  forall (i=1:m, j=1:n) a(i,j) = i + 100*j
  forall (i=1:m, j=1:n) col(i,j) = mod(7*i*j, n*m) + 1
  forall (j=1:n) p(j) = n + 1 - j
  forall (j=1:n*m) x(j) = j
  do concurrent (j=1:n)
    call axpy(m - 2, 2d0, a(2,j), b(3,j))
  end do
  forall (j=1:n) c(:,j) = a(:,p(j))
  forall (j=1:n) y(j) = sum(a(:,j) * x(col(:,j)))
  print *, sum(b), sum(c(:,3)), y(5), y(n)
contains
  pure subroutine axpy(k, s, u, w)
    integer, intent(in) :: k
    real(8), intent(in) :: s, u(k)
    real(8), intent(inout) :: w(*)
    integer :: i
    do i = 1, k
      w(i) = w(i) + s * u(i)
    end do
  end subroutine
end
!>   2317392.0000000000        88820.000000000000        8481400.0000000000        45411220.000000000
