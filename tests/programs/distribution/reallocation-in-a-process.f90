! Arrays that serial code has spread are reallocated by processes, and by a procedure they also call.
module lists
  implicit none
  integer, allocatable :: u(:), v(:)
contains
  subroutine renew(list, n)
    integer, allocatable :: list(:)
    integer :: n, last
    last = list(size(list))
    deallocate(list)
    allocate(list(n))
    list(n) = last + 1
  end subroutine
  subroutine renew_both(how)
    interface
      subroutine how(list, n)
        integer, allocatable :: list(:)
        integer :: n
      end subroutine
    end interface
    integer :: task
    call how(u, 700)
    forall (task = 1:2) in parallel
      if (task == 1) call how(u, 800)
      if (task == 2) call how(v, 900)
    end forall
  end subroutine
end module

program main
  use lists
  integer :: i
  allocate(u(500), v(600))
  forall (i = 1:500) u(i) = i
  forall (i = 1:600) v(i) = 2 * i
  call renew_both(renew)
  u = u + 1
  print *, size(u), sum(u), size(v), sum(v)
end
!>         800        1302         900        1201
