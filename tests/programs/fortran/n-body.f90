! Planets by the leapfrog method: derived types with array components, in a module.
module kinds
  implicit none
  integer, parameter :: wp = selected_real_kind(p=12, r=100)
  real(kind=wp), parameter :: pi = 4 * atan(1.0_wp), solar_mass = 4 * pi**2
end module kinds

module bodies
  use kinds
  implicit none
  type :: body
    character(len=8) :: name = 'unnamed'
    real(wp), dimension(3) :: x = 0, v = 0
    real(wp) :: mass = 1.0e-6_wp
  end type body
contains
  pure real(wp) function energy(b) result(e)
    type(body), intent(in) :: b(:)
    integer :: i, j
    e = 0
    do i = 1, size(b)
      e = e + 0.5_wp * b(i)%mass * dot_product(b(i)%v, b(i)%v)
      do j = i + 1, size(b)
        e = e - b(i)%mass * b(j)%mass / sqrt(sum((b(i)%x - b(j)%x)**2))
      end do
    end do
  end function

  subroutine advance(b, dt)
    type(body), dimension(:), intent(in out) :: b
    real(wp), intent(in) :: dt
    real(wp) :: a(3, size(b)), d(3)
    integer :: i, j
    a = 0.0_wp
    do i = 1, size(b) - 1
      do j = i + 1, size(b)
        d = b(j)%x - b(i)%x
        d = d / sqrt(sum(d * d))**3
        a(:, i) = a(:, i) + b(j)%mass * d
        a(:, j) = a(:, j) - b(i)%mass * d
      end do
    end do
    forall (i = 1:size(b))
      b(i)%v = b(i)%v + dt * a(:, i)
      b(i)%x = b(i)%x + dt * b(i)%v
    end forall
  end subroutine

  type(body) function planet(name, radius, mass)
    character(*), intent(in) :: name
    real(wp), intent(in) :: radius, mass
    planet = body(name, [radius, 0.0_wp, 0.01_wp], (/ 0.0_wp, 2 * pi / sqrt(radius), 0.0_wp /), &
                  mass * solar_mass)
  end function planet
end module bodies

program planets
  use bodies
  implicit none
  type(body), allocatable :: system(:)
  integer :: step, k

  allocate (system(4))
  system(1)%name = 'Sun'; system(1)%mass = solar_mass
  system(2:3) = (/ planet('Earth', 1.0_wp, 3e-6_wp), planet('Jupiter', 5.2_wp, 1e-3_wp) /)
  system(4)%x(2) = -30
  do k = 1, 3
    system(1)%v(k) = -sum(system(2:)%v(k) * system(2:)%mass) / solar_mass
  end do
  write (*, '("energy before ", es16.8)') energy(system)
  do step = 1, 200
    call advance(system, dt=0.005_wp)
  end do
  write (*, '("energy after  ", es16.8)') energy(system)
  write (*, '(a, 6f10.5, es10.2)') system
  print '(4(a, :, ", "))', (trim(system(k)%name), k = 1, size(system))
  print '(a, i0)', 'heaviest planet: ', 1 + maxloc(system(2:)%mass, dim=1)
end program planets

! gfortran
!>energy before  -1.52047683E-01
!>energy after   -1.52047412E-01
!>Sun        0.00072  -0.00263   0.00000   0.00139  -0.00240   0.00000  3.95E+01
!>Earth      1.00082  -0.01617   0.01000   0.08631   6.28176   0.00085  1.18E-04
!>Jupiter    4.48303   2.62798   0.00862  -1.39374   2.37857  -0.00268  3.95E-02
!>unnamed    0.00000 -29.97793   0.00000   0.00001   0.04393   0.00000  1.00E-06
!>Sun, Earth, Jupiter, unnamed
!>heaviest planet: 3
