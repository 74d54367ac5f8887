! Sequential: a matrix product in DO loops, on assumed-shape arrays.
program matrix_loops_benchmark
  implicit none
  integer, parameter :: n = 400
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)
  integer :: i, j
  integer :: start, finish, rate

  allocate (a(n, n), b(n, n), c(n, n))
  forall (i = 1:n, j = 1:n) a(i, j) = mod(7 * i + 3 * j, 101)
  b = transpose(a)
  c = 0
  call system_clock(start, rate)
  do i = 1, 30
    call add_product(a, b, c)
  end do
  call system_clock(finish)
  print '(f12.6, es14.5)', dble(finish - start) / rate, sum(c)
contains
  subroutine add_product(a, b, c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8), intent(inout) :: c(:, :)
    integer :: i, j, k
    do j = 1, size(c, 2)
      do k = 1, size(a, 2)
        do i = 1, size(c, 1)
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine add_product
end program matrix_loops_benchmark
