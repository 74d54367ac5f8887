! Sequential: a sparse matrix times a vector, with indirect subscripts.
program sparse_product_benchmark
  implicit none
  integer, parameter :: n = 20000, per_row = 12
  integer, allocatable :: first(:), column(:)
  real(8), allocatable :: value(:), x(:), y(:)
  real(8) :: total
  integer :: i, k, step
  integer :: start, finish, rate

  allocate (first(n + 1), column(n * per_row), value(n * per_row), x(n), y(n))
  first = [(1 + per_row * i, i = 0, n)]
  column = [(1 + mod(k / per_row + 37 * mod(k, per_row)**2, n), k = 0, n * per_row - 1)]
  value = 1d0 / per_row
  x = [(mod(i, 17), i = 1, n)]
  call system_clock(start, rate)
  do step = 1, 1500
    do i = 1, n
      total = 0
      do k = first(i), first(i + 1) - 1
        total = total + value(k) * x(column(k))
      end do
      y(i) = total
    end do
    do i = 1, n
      x(i) = (x(i) + y(i)) / 2
    end do
  end do
  call system_clock(finish)
  print '(f12.6, es14.5)', dble(finish - start) / rate, sum(x)
end program sparse_product_benchmark
