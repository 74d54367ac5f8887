! part of several-files.f90
module statistics
  implicit none
  integer :: samples = 0
contains
  real function mean(x)
    real, intent(in) :: x(:)
    samples = size(x)
    mean = sum(x) / size(x)
  end function mean

  real function deviation(x)
    real, intent(in) :: x(:)
    deviation = sqrt(sum((x - mean(x))**2) / (size(x) - 1))
  end function deviation
end module statistics
