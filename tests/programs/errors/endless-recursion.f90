print *, 1
call descend(1)
contains
  recursive subroutine descend(n); if (n > 0) call descend(n) ! runtime error: stack exhausted
  end subroutine
end
!>           1
