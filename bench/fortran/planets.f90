! Sequential: a few bodies of a derived type, with arithmetic on vectors of three.
program planets_benchmark
  implicit none
  type body
    real(8) :: x(3), v(3), mass
  end type body
  type(body) :: bodies(6)
  integer :: k
  integer :: start, finish, rate

  do k = 1, size(bodies)
    bodies(k) = body([dble(k), 0d0, 0d0], [0d0, 1 / sqrt(dble(k)), 0d0], 1d-9)
  end do
  bodies(1) = body([0d0, 0d0, 0d0], [0d0, 0d0, 0d0], 1d0)
  call system_clock(start, rate)
  do k = 1, 3000000
    call advance(bodies, 1d-4)
  end do
  call system_clock(finish)
  print '(f12.6, es14.5)', dble(finish - start) / rate, sum(bodies%x(1))
contains
  subroutine advance(b, dt)
    type(body), intent(inout) :: b(:)
    real(8), intent(in) :: dt
    real(8) :: d(3), pull
    integer :: i, j
    do i = 1, size(b)
      do j = i + 1, size(b)
        d = b(i)%x - b(j)%x
        pull = dt / sqrt(sum(d**2))**3
        b(i)%v = b(i)%v - d * b(j)%mass * pull
        b(j)%v = b(j)%v + d * b(i)%mass * pull
      end do
      b(i)%x = b(i)%x + dt * b(i)%v
    end do
  end subroutine advance
end program planets_benchmark
