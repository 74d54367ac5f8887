! PageRank on a sparse matrix whose type has allocatable components, and arrays that grow.
module sparse
  implicit none
  type matrix
    integer :: n = 0
    integer, allocatable :: start(:), column(:)
    real(8), allocatable :: value(:)
  end type matrix
contains
  subroutine append(list, item)
    integer, allocatable, intent(inout) :: list(:)
    integer, intent(in) :: item
    integer, allocatable :: longer(:)
    if (.not. allocated(list)) allocate (list(0))
    allocate (longer(size(list) + 1))
    longer(:size(list)) = list
    longer(size(longer)) = item
    deallocate (list)
    allocate (list(size(longer)))
    list = longer
  end subroutine

  subroutine build(a, n, from, to)
    type(matrix), intent(out) :: a
    integer, intent(in) :: n, from(:), to(:)
    integer :: i, k
    a%n = n
    allocate (a%start(n + 1), a%column(size(to)), a%value(size(to)))
    a%start(1) = 1
    do i = 1, n
      a%start(i + 1) = a%start(i) + count(to == i)
      a%column(a%start(i):a%start(i + 1) - 1) = pack(from, to == i)
    end do
    do k = 1, size(a%value)
      a%value(k) = 1d0 / count(from == a%column(k))
    end do
  end subroutine

  function times(a, x) result(y)
    type(matrix), intent(in) :: a
    real(8), intent(in) :: x(:)
    real(8) :: y(a%n)
    integer :: i, first, last
    do concurrent (i = 1:a%n)
      first = a%start(i)
      last = a%start(i + 1) - 1
      y(i) = dot_product(a%value(first:last), x(a%column(first:last)))
    end do
  end function
end module sparse

program pagerank
  use sparse
  implicit none
  integer, parameter :: n = 9
  integer, allocatable :: from(:), to(:)
  real(8), allocatable :: rank(:), previous(:)
  type(matrix) :: links, copy
  integer :: i, k

  do i = 1, n
    do k = 1, 1 + mod(i, 3)
      call append(from, i)
      call append(to, 1 + mod(i * k + k * k, n))
    end do
  end do
  call build(links, n, from, to)
  copy = links
  links%value = 0
  allocate (rank(n), previous(n))
  rank = 1d0 / n
  do k = 1, 200
    previous = rank
    rank = 0.15d0 / n + 0.85d0 * times(copy, rank)
    if (sum(abs(rank - previous)) < 1d-8) exit
  end do
  print '(i0, " links, ", i0, " rounds")', size(copy%value), k
  print '(9f8.4)', rank
end program pagerank

! gfortran
!>18 links, 31 rounds
!>  0.1179  0.1265  0.0913  0.0913  0.0943  0.0822  0.1806  0.0865  0.1293
