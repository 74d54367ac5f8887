! A dam break by the Lax-Friedrichs scheme, with a checkpoint file and the standard's named units.
module model
  use, intrinsic :: iso_fortran_env, only: real64, int64, output_unit, error_unit
  implicit none
  real(real64), parameter :: g = 9.81_real64
  type :: settings
    integer :: cells = 40
    real(real64) :: length = 10, courant = 0.9_real64
    logical :: walls = .true.
  end type settings
contains
  elemental function momentum_flux(h, q) result(flux)
    real(real64), intent(in) :: h, q
    real(real64) :: flux
    flux = q**2 / h + 0.5_real64 * g * h**2
  end function momentum_flux

  subroutine step(setup, state, time)
    type(settings), intent(in) :: setup
    real(real64), intent(inout) :: state(0:, :), time
    real(real64) :: flux(0:setup%cells + 1, 2), dx, dt
    integer :: n
    n = setup%cells
    dx = setup%length / n
    state(0, :) = state(1, :)
    state(n + 1, :) = state(n, :)
    if (setup%walls) state(0:n+1:n+1, 2) = -state(0:n+1:n+1, 2)
    dt = setup%courant * dx / maxval(abs(state(:, 2) / state(:, 1)) + sqrt(g * state(:, 1)))
    flux(:, 1) = state(:, 2)
    flux(:, 2) = momentum_flux(state(:, 1), state(:, 2))
    state(1:n, :) = (state(:n-1, :) + state(2:, :)) / 2 - dt / (2 * dx) * (flux(2:, :) - flux(:n-1, :))
    time = time + dt
  end subroutine step
end module model

program dam
  use model
  implicit none
  type(settings) :: setup, restored
  real(real64), allocatable :: state(:, :), again(:, :)
  real(real64) :: time = 0, later
  integer(int64) :: updates = 0
  integer :: unit, k, status
  character(len=100) :: message

  setup = settings(cells=32, courant=0.8_real64)
  allocate (state(0:setup%cells + 1, 2))
  state(:, 1) = [(merge(2, 1, k <= setup%cells / 2), k = 0, setup%cells + 1)]
  state(:, 2) = 0
  open (newunit=unit, file='checkpoint.bin', form='unformatted', status='replace', iostat=status, iomsg=message)
  if (status /= 0) then
    write (error_unit, *) trim(message)
    error stop 1
  end if
  do k = 1, 20
    if (k == 11) write (unit) setup, time, state
    call step(setup, state, time)
    updates = updates + setup%cells
  end do
  write (output_unit, '(a, f7.4, a, i0)') 'time', time, ', updates ', updates
  write (output_unit, '(8f8.4)') state(1:setup%cells:2, 1)

  rewind (unit)
  allocate (again(0:setup%cells + 1, 2))
  read (unit) restored, later, again
  close (unit, status='delete')
  do k = 11, 20
    call step(restored, again, later)
  end do
  print *, 'a restart agrees:', all(again == state) .and. later == time
end program dam

! gfortran
!>time 1.0068, updates 640
!>  1.8174  1.7773  1.7069  1.6292  1.5638  1.5143  1.4811  1.4621
!>  1.4530  1.4493  1.4479  1.4454  1.4343  1.3898  1.2773  1.1510
!> a restart agrees: T
