! The Ising model with RANDOM_NUMBER from a given seed, and locals that keep their values.
program ising
  implicit none
  integer, parameter :: l = 8
  integer :: spin(l, l), up(l), down(l), n, i, sweep
  integer, allocatable :: seed(:)
  real :: noise(l, l)
  real(8) :: temperature, magnet

  call random_seed(size=n)
  allocate (seed(n))
  seed = 2024 + 37 * (/ (i - 1, i = 1, n) /)
  call random_seed(put=seed)
  call random_number(noise)
  spin = merge(1, -1, noise < 0.5)
  up = cshift((/ (i, i = 1, l) /), 1)
  down = cshift((/ (i, i = 1, l) /), -1)
  temperature = 3.5d0
  do while (temperature > 1)
    magnet = 0
    do sweep = 1, 15
      call metropolis(1 / temperature)
      magnet = magnet + abs(sum(spin)) / dble(15 * l * l)
    end do
    write (*, '(i2, f5.1, f8.4, i6)') line_number(), temperature, magnet, &
      -sum(spin * (spin(up, :) + spin(:, up)))
    temperature = temperature - 1
  end do
contains
  subroutine metropolis(beta)
    real(8), intent(in) :: beta
    real(8) :: r
    integer :: i, j, cost
    do j = 1, l
      do i = 1, l
        cost = 2 * spin(i, j) * (spin(up(i), j) + spin(down(i), j) + spin(i, up(j)) + spin(i, down(j)))
        call random_number(r)
        if (r < exp(-beta * cost)) spin(i, j) = -spin(i, j)
      end do
    end do
  end subroutine metropolis

  integer function line_number()
    integer :: lines = 0
    lines = lines + 1
    line_number = lines
  end function line_number
end program ising

! gfortran
!> 1  3.5  0.2313   -36
!> 2  2.5  0.7563   -56
!> 3  1.5  0.9500  -120
