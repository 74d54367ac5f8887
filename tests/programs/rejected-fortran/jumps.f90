program jumps
  integer :: a(4)
  go to 10 ! error: a jump cannot lead into a block from outside
  go to 99 ! error: no statement has this label
  do i = 1, 4
10  i = 2 ! error: 'i' is an index here
    forall (j = 1:4) in sync
20    a(j) = a(j) + 1
      if (a(j) < 3) go to 20 ! error: in lock-step a GOTO may only leave or continue
      if (a(j) > 5) go to 30 ! error: GOTO cannot leave a FORALL
      if (a(j) > 6) exit ! error: EXIT cannot leave a FORALL
    end forall
  end do
  do concurrent (j = 1:4)
    if (j == 2) return ! error: RETURN cannot leave a DO CONCURRENT
  end do
30 cycle ! error: CYCLE is not inside a DO
30 continue ! error: the label 30 is defined twice
end
