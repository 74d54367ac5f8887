! gfortran
! What an iteration sets, the procedures that it calls must see.
module state
  integer :: Level
contains
  pure integer function tripled()
    tripled = 3 * level
  end function
end module

program seen
  use state
  integer :: b(4), i, m, own
  do concurrent (i = 1:4) ! warning: each sets m
    m = i
    b(i) = doubled() + m
  end do
  print *, b
  do concurrent (i = 1:4) ! warning: each sets Level
    level = i
    b(i) = tripled()
  end do
  print *, b
  do concurrent (i = 1:4)
    own = i
    b(i) = squared(own)
  end do
  print *, b
contains
  pure integer function doubled()
    doubled = 2 * m
  end function

  pure integer function squared(own)
    integer, intent(in) :: own
    squared = own * own
  end function
end
!>           3           6           9          12
!>           3           6           9          12
!>           1           4           9          16
